/* Each thing that a rider can ask of a server as its wire message, and each answer as plain
 * structs. */
#include "client/link/wire_link.h"

#include "common/base/maths.h"
#include "common/base/memory.h"
#include "common/base/text.h"

#include <stdlib.h>
#include <string.h>

/* ---- Requests ---- */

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
    message.body_later = true;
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

LinkRequest *link_change_password(Link *link, const char *old_password, const char *new_password)
{
    Wire__ChangePassword message = WIRE__CHANGE_PASSWORD__INIT;
    message.old_password = borrowed(old_password);
    message.new_password = borrowed(new_password);
    return LINK_SUBMIT(link, change_password, CHANGE_PASSWORD, &message, SESSION);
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

LinkRequest *link_set_look(Link *link, Look look)
{
    Wire__Look message = WIRE__LOOK__INIT;
    message.look = look_pack(look);
    return LINK_SUBMIT(link, set_look, SET_LOOK, &message, DONE);
}

LinkRequest *link_set_name(Link *link, const char *name)
{
    Wire__Name message = WIRE__NAME__INIT;
    message.name = borrowed(name);
    return LINK_SUBMIT(link, set_name, SET_NAME, &message, DONE);
}

LinkRequest *link_export_me(Link *link)
{
    return LINK_SUBMIT(link, export_me, EXPORT_ME, &(Wire__Empty)WIRE__EMPTY__INIT, DOCUMENT);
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

LinkRequest *link_get_results(Link *link, uint32_t event_id)
{
    Wire__GetResults message = WIRE__GET_RESULTS__INIT;
    message.id = event_id;
    return LINK_SUBMIT(link, get_results, GET_RESULTS, &message, RESULTS);
}

LinkRequest *link_add_entry(Link *link, uint32_t event_id, int category)
{
    Wire__Enter message = WIRE__ENTER__INIT;
    message.id = event_id;
    message.category = category;
    return LINK_SUBMIT(link, add_entry, ADD_ENTRY, &message, EVENT);
}

LinkRequest *link_withdraw(Link *link, uint32_t event_id)
{
    Wire__EventId message = WIRE__EVENT_ID__INIT;
    message.id = event_id;
    return LINK_SUBMIT(link, withdraw, WITHDRAW, &message, DONE);
}

LinkRequest *link_open_quick_race(Link *link, const char *name, const char *course,
                                  const Setup *setup, int wait_s)
{
    Arena arena = {0};
    char own[EVENT_NAME_SIZE];
    LinkStatus status = link_status(link);
    Wire__CreateEvent message = WIRE__CREATE_EVENT__INIT;
    message.name = name ? borrowed(name) : text_format(own, sizeof own, "%s's race", status.name);
    message.setup = wire_from_setup(&arena, setup, course);
    message.start_unix_ms = INT64_C(1000) * wait_s;
    message.start_is_from_now = true;
    LinkRequest *request = LINK_SUBMIT(link, open_quick_race, OPEN_QUICK_RACE, &message, EVENT);
    arena_free(&arena);
    return request;
}

/* ---- Answers. A server is not trusted: text is cleaned, and numbers are bounded. ---- */

#define HEIGHT_MAX_M 1e5

static ListedCourse read_course(const Wire__CourseInfo *message)
{
    ListedCourse course = {
        .length_m = wire_bounded(message->length_m, COURSE_LENGTH_MIN_M, COURSE_LENGTH_MAX_M),
        .ascent_m = wire_bounded(message->ascent_m, 0, COURSE_LENGTH_MAX_M),
        .loop = message->loop,
        .built_in = message->built_in,
        .usual_laps = (int)wire_bounded(message->usual_laps, 1, LAPS_MAX),
        .profile_count = (int)lesser(message->n_profile_m, LINK_PROFILE_POINTS_MAX),
    };
    text_copy_clean(course.name, sizeof course.name, message->name);
    for (int i = 0; i < course.profile_count; i++) {
        size_t from = i ? i * (message->n_profile_m - 1) / (course.profile_count - 1) : 0;
        course.profile_m[i] =
            (float)wire_bounded(message->profile_m[from], -HEIGHT_MAX_M, HEIGHT_MAX_M);
    }
    return course;
}

static int list_length(size_t count)
{
    enum { LIST_MAX = 100000 };
    return count < LIST_MAX ? (int)count : LIST_MAX;
}

static void read_rulings(const Wire__Results *message, char out[LINK_RULINGS_SIZE])
{
    char all[LINK_RULINGS_SIZE] = "", penalty[LINK_LABEL_SIZE];
    for (size_t i = 0; i < message->n_rulings; i++) {
        const Wire__Ruling *ruling = message->rulings[i];
        text_format(penalty, sizeof penalty, "+%g s", ruling->penalty_s);
        if (!ruling->undone)
            text_format(all + strlen(all), sizeof all - strlen(all), "%s%s: %s (%s)",
                        all[0] ? " · " : "", ruling->name,
                        ruling->disqualifies ? "disqualified" : penalty, ruling->reason);
    }
    text_copy_clean(out, LINK_RULINGS_SIZE, all);
}

bool answer_read(const Wire__Reply *reply, int64_t now_ms, LinkAnswer *answer, Error *err)
{
    switch (reply->body_case) {
    case WIRE__REPLY__BODY_LOGINS:
        answer->logins = wire_to_logins(reply->logins, &answer->login_count);
        return true;
    case WIRE__REPLY__BODY_COURSES:
        answer->course_count = list_length(reply->courses->n_courses);
        answer->courses = memory_zeroed(answer->course_count, sizeof *answer->courses);
        for (int i = 0; i < answer->course_count; i++)
            answer->courses[i] = read_course(reply->courses->courses[i]);
        return true;
    case WIRE__REPLY__BODY_EVENTS:
        answer->events = wire_to_events(reply->events, &answer->event_count);
        for (int i = 0; i < answer->event_count; i++)
            answer->events[i].heard_ms = now_ms;
        answer->rating = (int)lesser(reply->events->rating, INT32_MAX);
        answer->category = (int)lesser(reply->events->category, CATEGORY_COUNT);
        return true;
    case WIRE__REPLY__BODY_EVENT:
        answer->event = wire_to_event(reply->event);
        return true;
    case WIRE__REPLY__BODY_DOCUMENT:
        answer->export_json = reply->document->json;
        return true;
    case WIRE__REPLY__BODY_COURSE:
        answer->course = wire_to_course(reply->course, err);
        return answer->course != NULL;
    case WIRE__REPLY__BODY_RESULTS:
        answer->event = wire_to_event(reply->results->event);
        answer->results = wire_to_results(reply->results, &answer->result_count);
        read_rulings(reply->results, answer->rulings);
        return true;
    default:
        return true;
    }
}

void answer_free(LinkAnswer *answer)
{
    free(answer->logins);
    free(answer->courses);
    free(answer->events);
    course_destroy(answer->course);
    free(answer->results);
    *answer = (LinkAnswer){0};
}
