/* Each thing that a rider can ask of a server, as its wire message. */
#include "client/link/exchange.h"
#include "common/base/clock.h"

/* protobuf-c takes `char *` even for text that it only reads. */
static char *borrowed(const char *text)
{
    return (char *)text;
}

static Wire__Body body_message(const Body *body)
{
    Wire__Body message = WIRE__BODY__INIT;
    message.mass_kg = body->mass_kg;
    message.height_cm = body->height_cm;
    message.ftp_w = body->ftp_w;
    return message;
}

LinkRequest *link_sign_up(Link *link, const char *name, const char *password, const Body *body)
{
    LinkStatus status = link_status(link);
    Wire__Body numbers = body_message(body);
    Wire__SignUp message = WIRE__SIGN_UP__INIT;
    message.name = borrowed(name);
    message.password = borrowed(password);
    message.body = &numbers;
    message.invite = status.address.invite;
    return LINK_SUBMIT(link, sign_up, SIGN_UP, &message, SESSION);
}

LinkRequest *link_log_in(Link *link, const char *name, const char *password)
{
    Wire__LogIn message = WIRE__LOG_IN__INIT;
    message.name = borrowed(name);
    message.password = borrowed(password);
    return LINK_SUBMIT(link, log_in, LOG_IN, &message, SESSION);
}

LinkRequest *link_resume(Link *link, const char *token)
{
    Wire__Resume message = WIRE__RESUME__INIT;
    message.token = borrowed(token);
    return LINK_SUBMIT(link, resume, RESUME, &message, SESSION);
}

LinkRequest *link_log_out(Link *link)
{
    return LINK_SUBMIT(link, log_out, LOG_OUT, &(Wire__Empty)WIRE__EMPTY__INIT, DONE);
}

LinkRequest *link_set_body(Link *link, const Body *body)
{
    Wire__Body message = body_message(body);
    return LINK_SUBMIT(link, set_body, SET_BODY, &message, DONE);
}

LinkRequest *link_list_logins(Link *link)
{
    return LINK_SUBMIT(link, list_logins, LIST_LOGINS, &(Wire__Empty)WIRE__EMPTY__INIT, LOGINS);
}

LinkRequest *link_list_courses(Link *link)
{
    return LINK_SUBMIT(link, list_courses, LIST_COURSES, &(Wire__Empty)WIRE__EMPTY__INIT, COURSES);
}

LinkRequest *link_list_events(Link *link)
{
    return LINK_SUBMIT(link, list_events, LIST_EVENTS, &(Wire__Empty)WIRE__EMPTY__INIT, EVENTS);
}

LinkRequest *link_get_course(Link *link, const char *name)
{
    Wire__Name message = WIRE__NAME__INIT;
    message.name = borrowed(name);
    return LINK_SUBMIT(link, get_course, GET_COURSE, &message, COURSE);
}

static Wire__EventId event_message(uint32_t event_id)
{
    Wire__EventId message = WIRE__EVENT_ID__INIT;
    message.id = event_id;
    return message;
}

LinkRequest *link_get_results(Link *link, uint32_t event_id)
{
    Wire__EventId message = event_message(event_id);
    return LINK_SUBMIT(link, get_results, GET_RESULTS, &message, RESULTS);
}

LinkRequest *link_get_entrants(Link *link, uint32_t event_id)
{
    Wire__EventId message = event_message(event_id);
    return LINK_SUBMIT(link, get_entrants, GET_ENTRANTS, &message, ENTRANTS);
}

LinkRequest *link_get_outline(Link *link, uint32_t event_id)
{
    Wire__EventId message = event_message(event_id);
    return LINK_SUBMIT(link, get_outline, GET_OUTLINE, &message, OUTLINE);
}

LinkRequest *link_withdraw(Link *link, uint32_t event_id)
{
    Wire__EventId message = event_message(event_id);
    return LINK_SUBMIT(link, withdraw, WITHDRAW, &message, DONE);
}

LinkRequest *link_cancel_event(Link *link, uint32_t event_id)
{
    Wire__EventId message = event_message(event_id);
    return LINK_SUBMIT(link, cancel_event, CANCEL_EVENT, &message, DONE);
}

LinkRequest *link_delay_event(Link *link, uint32_t event_id, int seconds)
{
    Wire__Delay message = WIRE__DELAY__INIT;
    message.id = event_id;
    message.seconds = seconds;
    return LINK_SUBMIT(link, delay_event, DELAY_EVENT, &message, EVENT);
}

LinkRequest *link_reserve(Link *link, uint32_t event_id, bool from_trainer, const char *category)
{
    Wire__Enter message = WIRE__ENTER__INIT;
    message.id = event_id;
    message.from_trainer = from_trainer;
    message.category = borrowed(category ? category : "");
    return LINK_SUBMIT(link, reserve, RESERVE, &message, DONE);
}

LinkRequest *link_create_quick_race(Link *link, const QuickRace *race)
{
    Arena arena = {0};
    Wire__CreateEvent *message = WIRE_NEW(&arena, wire__create_event);
    message->name = borrowed(race->name);
    message->start_unix_ms = clock_unix_ms() + INT64_C(1000) * race->starts_in_s;
    message->rules = wire_from_rules(&arena, &race->rules);
    message->setup = WIRE_NEW(&arena, wire__setup);
    message->setup->course = borrowed(race->course);
    message->setup->laps = race->laps;
    message->setup->bots = race->bots;
    message->setup->level = race->level;
    message->setup->weather = wire_from_weather(&arena, &race->weather);
    LinkRequest *request = LINK_SUBMIT(link, create_quick_race, CREATE_QUICK_RACE, message, EVENT);
    arena_free(&arena);
    return request;
}

LinkRequest *link_list_past(Link *link, uint32_t before_event)
{
    Wire__PastEvents message = WIRE__PAST_EVENTS__INIT;
    message.before_event = before_event;
    return LINK_SUBMIT(link, list_past, LIST_PAST, &message, EVENTS);
}

LinkRequest *link_list_series(Link *link)
{
    return LINK_SUBMIT(link, list_series, LIST_SERIES, &(Wire__Empty)WIRE__EMPTY__INIT,
                       SERIES_LIST);
}

LinkRequest *link_get_standings(Link *link, uint32_t series_id)
{
    Wire__SeriesId message = WIRE__SERIES_ID__INIT;
    message.id = series_id;
    return LINK_SUBMIT(link, get_standings, GET_STANDINGS, &message, STANDINGS);
}

LinkRequest *link_get_member(Link *link, uint32_t member)
{
    Wire__MemberId message = WIRE__MEMBER_ID__INIT;
    message.id = member ? member : link_status(link).member;
    return LINK_SUBMIT(link, get_profile, GET_PROFILE, &message, PROFILE);
}

LinkRequest *link_set_kit(Link *link, const Kit *kit)
{
    Arena arena = {0};
    LinkRequest *request = LINK_SUBMIT(link, set_kit, SET_KIT, wire_from_kit(&arena, kit), DONE);
    arena_free(&arena);
    return request;
}

LinkRequest *link_reset_password(Link *link, const char *code, const char *password)
{
    Wire__ResetPassword message = WIRE__RESET_PASSWORD__INIT;
    message.code = borrowed(code);
    message.password = borrowed(password);
    return LINK_SUBMIT(link, reset_password, RESET_PASSWORD, &message, SESSION);
}

LinkRequest *link_change_password(Link *link, const char *old_password, const char *new_password)
{
    Wire__ChangePassword message = WIRE__CHANGE_PASSWORD__INIT;
    message.old_password = borrowed(old_password);
    message.new_password = borrowed(new_password);
    return LINK_SUBMIT(link, change_password, CHANGE_PASSWORD, &message, DONE);
}
