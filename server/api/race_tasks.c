/* Riding: into a race, out of it, and talking in it. */
#include "server/api/tasks.h"

#include "common/base/maths.h"
#include "common/base/rate.h"
#include "server/api/entry_reply.h"
#include "server/api/messages.h"
#include "server/api/race_news.h"
#include "server/club/riding.h"

static const Rate words_from_a_rider = {.burst = 4, .interval_ms = 3000};

/* Takes the account out of this race on every other connection. */
static void displace(Call *call, RaceId race, const char *reason)
{
    AccountId account = call->asker.account;
    for (Caller *other = caller_first_of(call->api, account), *next; other; other = next) {
        next = caller_next_of(other, account);
        if (other != call->caller && caller_rides(other, race, account))
            caller_hang_up(other, ERR_CONFLICT, reason);
    }
}

/* Makes this connection the one that rides for its account. */
static bool ride_on_this_connection(Call *call, const LiveView *live, const Event *event)
{
    Caller *caller = call->caller;
    displace(call, live->id, "you are now riding this race from another connection");
    call_show_race(call, live, live_view_find(live, caller->session.account.id), false);
    entry_reply_write(call, live, event);
    return true;
}

static Applicant applicant_of(const Call *call, const Wire__Enter *request)
{
    return (Applicant){call->asker.account, look_unpack(request->look), (int)request->category,
                       request->no_trainer};
}

bool task_add_entry(Call *call, Error *err)
{
    const Wire__Enter *request = call->request->add_entry;
    Applicant applicant = applicant_of(call, request);
    Event event;
    return club_add_entry(call->club, request->id, &applicant, &event, err) &&
           (REPLY_WITH(&call->reply, EVENT, event) =
                message_event(&call->arena, &call->asker, &event));
}

bool task_enter(Call *call, Error *err)
{
    const Wire__Enter *request = call->request->enter;
    Applicant applicant = applicant_of(call, request);
    Event event;
    if (!club_enter(call->club, request->id, &applicant, &event, err)) {
        call->enter_event = event.replaced_by;
        return false;
    }
    LiveView live = club_view_event(call->club, event.id);
    if (live.id)
        return ride_on_this_connection(call, &live, &event);
    Wire__Entry *entry = REPLY_WITH(&call->reply, ENTRY, entry) =
        WIRE_NEW(&call->arena, wire__entry);
    entry->event = message_event(&call->arena, &call->asker, &event);
    int64_t wait_ms = entry->event->starts_in_ms - PEN_OPENS_BEFORE_MS;
    entry->pen_opens_in_ms = wait_ms > 0 ? wait_ms : 1;
    return true;
}

bool task_withdraw(Call *call, Error *err)
{
    EventId id = call->request->withdraw->id;
    if (!club_withdraw(call->club, id, call->asker.account, err))
        return false;
    RaceId race = club_view_event(call->club, id).id;
    displace(call, race, "you have withdrawn from this race on another connection");
    if (call->caller->race == race)
        call->caller->race = 0;
    return true;
}

static bool train(Call *call, const TrainingPlan *plan, Error *err)
{
    RaceId race, replaced;
    if (!club_train(call->club, plan, &race, &replaced, err))
        return false;
    displace(call, replaced, "you have started other training from another connection");
    LiveView live = club_view_race(call->club, race);
    return ride_on_this_connection(call, &live, live.event);
}

bool task_train(Call *call, Error *err)
{
    const Wire__Train *request = call->request->train;
    Course *sent = request->course ? wire_to_course(request->course, err) : NULL;
    TrainingPlan plan = {.account = call->asker.account,
                         .look = look_unpack(request->look),
                         .body = wire_to_body(request->body, (Body){0}),
                         .setup = wire_to_setup(request->setup),
                         .course = sent,
                         .course_name = request->setup ? request->setup->course : ""};
    bool ok = (sent || !request->course) && train(call, &plan, err);
    course_destroy(sent);
    return ok;
}

static MomentWish moment_wished(const Call *call)
{
    const Wire__RideAgain *request = call->request->ride_again;
    return (MomentWish){call->asker.account, request->id, (int)lesser(request->time_s, INT32_MAX),
                        (RiderNumber)lesser(request->rider, UINT16_MAX)};
}

bool task_ride_again(Call *call, Error *err)
{
    call->again = arena_zeroed(&call->arena, 1, sizeof *call->again);
    return caller_check_may_read_log(call->caller, err);
}

bool report_ride_again(Call *call, Error *err)
{
    MomentWish wish = moment_wished(call);
    return !wish.event || club_recall_event(call->club, &wish, call->again, err);
}

bool finish_ride_again(Call *call, Error *err)
{
    const Wire__RideAgain *request = call->request->ride_again;
    MomentWish wish = moment_wished(call);
    TrainingPlan plan = {.account = wish.account,
                         .look = look_unpack(request->look),
                         .body = wire_to_body(request->body, (Body){0}),
                         .again = call->again};
    if (call->caller->gone)
        return error_set(err, ERR_IO, "the connection has closed");
    return (wish.event || club_recall_training(call->club, &wish, call->again, err)) &&
           train(call, &plan, err);
}

bool wait_for_training(Call *call, Error *err)
{
    return club_wake_training(call->club, call->asker.account, err);
}

bool finish_resume_training(Call *call, Error *err)
{
    RaceId race;
    int64_t start_ms = call->request->resume_training->start_unix_ms;
    if (!club_resume_training(call->club, call->asker.account, start_ms, &race, err))
        return false;
    LiveView live = club_view_race(call->club, race);
    if (live.event->state == EVENT_FINISHED)
        call->results_follow = race;
    return ride_on_this_connection(call, &live, live.event);
}

/* The rider gave up while offline, and the client says so only now. They may have started riding
 * again since, on this computer or another. */
static void leave_after_reconnecting(const Call *call, EventId id)
{
    AccountId account = call->asker.account;
    LiveView live = club_view_event(call->club, id);
    if (account && !caller_rides(call->caller, live.id, account) &&
        race_news_presence(call->api, &live, account) == WIRE__PRESENCE__PRESENCE_LINK_LOST)
        club_give_up(call->club, live.id, account);
}

bool task_leave(Call *call, Error *err)
{
    Caller *caller = call->caller;
    if (call->request->leave->id)
        leave_after_reconnecting(call, call->request->leave->id);
    else if (!caller->race)
        return error_set(err, ERR_CONFLICT, "you are not in a race");
    else if (caller->watching)
        caller->race = 0;
    else
        club_give_up(call->club, caller->race, call->asker.account);
    return true;
}

bool task_pause(Call *call, Error *err)
{
    return club_pause_training(call->club, call->caller->race, call->request->pause->paused, err);
}

bool task_say(Call *call, Error *err)
{
    Caller *caller = call->caller;
    LiveView live = club_view_race(call->club, caller->race);
    if (!live.id || caller->watching)
        return error_set(err, ERR_CONFLICT, "you are not in a race");
    const Wire__Say *say = call->request->say;
    bool is_racing =
        live_view_is_racing(&live, caller->rider) && format_is_scored(live.event->setup.format);
    if (!chat_check(say->text, is_racing, err))
        return false;
    if (say->to_team && !live.seats[caller->rider - 1].team.number)
        return error_set(err, ERR_CONFLICT, "you have no team in this race");
    if (!rate_take(words_from_a_rider, &caller->words_full_at_ms, clock_monotonic_ms()))
        return error_set(err, ERR_BUSY, "wait a moment before you say more");
    if (!say->to_team) {
        race_news_say(call->api, live.id, caller->rider, say->text);
        return true;
    }
    race_news_say_to_team(call->api, &live, caller->rider, say->text);
    const TeamPhrase *phrase = chat_find_team_phrase(say->text);
    club_call_team(call->club, live.id, caller->rider, phrase ? phrase->call : CALL_NONE);
    return true;
}
