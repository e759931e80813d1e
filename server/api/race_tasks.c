#include "server/api/tasks.h"

#include "common/base/clock.h"
#include "common/base/rate.h"
#include "common/course/variation.h"
#include "common/event/chat.h"
#include "server/api/messages.h"
#include "server/club/admission.h"

static const Rate words_from_a_rider = {.burst = 4, .interval_ms = 3000};

/* Takes the account out of this race on every other connection. */
static void displace(Call *call, RaceId race, const char *reason)
{
    for (Caller *other = call->api->callers; other; other = other->next)
        if (other != call->caller && other->race == race && !other->watching &&
            other->session.account.id == call->caller->session.account.id)
            caller_hang_up(other, ERR_CONFLICT, reason);
}

/* Makes this connection the one that rides for its account. */
static bool take_the_saddle(Call *call, const LiveRace *live, const Event *event)
{
    Caller *caller = call->caller;
    displace(call, live->id, "you are now riding this race from another connection");
    caller->race = live->id;
    caller->rider = live_race_find(live, caller->session.account.id);
    call->fresh_snapshots = true;
    caller->watching = false;
    REPLY_WITH(&call->reply, ENTRY, entry) = message_entry(&call->arena, caller, live, event);
    return true;
}

bool task_enter(Call *call, Error *err)
{
    AccountId id = call->caller->session.account.id;
    Account account;
    Event event;
    LiveRace *live;
    const Wire__Enter *request = call->request->enter;
    Applicant applicant = {&account, look_unpack(request->look), (int)request->category,
                           request->no_trainer};
    if (!store_get_account(call->store, id, &account, err) ||
        !store_get_event(call->store, request->id, id, &event, err) ||
        !admission_enter(call->api->races, call->store, &applicant, &event, &live, err))
        return false;
    if (live)
        return take_the_saddle(call, live, &event);
    Wire__Entry *entry = WIRE_NEW(&call->arena, wire__entry);
    REPLY_WITH(&call->reply, ENTRY, entry) = entry;
    entry->event = message_event(&call->arena, call->caller, &event);
    int64_t wait_ms = entry->event->starts_in_ms - PEN_OPENS_BEFORE_MS;
    entry->pen_opens_in_ms = wait_ms > 0 ? wait_ms : 1;
    return true;
}

bool task_withdraw(Call *call, Error *err)
{
    Caller *caller = call->caller;
    AccountId id = caller->session.account.id;
    Event event;
    if (!store_get_event(call->store, call->request->withdraw->id, id, &event, err) ||
        !admission_withdraw(call->api->races, call->store, id, &event, err))
        return false;
    const LiveRace *live = races_find_event(call->api->races, event.id);
    if (live)
        displace(call, live->id, "you have withdrawn from this race on another connection");
    if (live && caller->race == live->id)
        caller->race = 0;
    return true;
}

bool task_train(Call *call, Error *err)
{
    const Wire__Train *request = call->request->train;
    Account account;
    if (!store_get_account(call->store, call->caller->session.account.id, &account, err))
        return false;
    account.body = wire_to_body(request->body, account.body);
    if (!body_check(&account.body, err))
        return false;
    CourseId course_id;
    Setup setup = wire_to_setup(request->setup);
    Course *road =
        course_from_request(call->store, request->setup, request->course, &course_id, err);
    Variation variation = {setup.reversed, setup.from_m, .endless = setup.company != COMPANY_RACE};
    Course *course = road ? course_vary(road, variation, err) : NULL;
    course_destroy(road);
    if (!course)
        return false;

    const LiveRace *earlier = races_find_training(call->api->races, account.id);
    RaceId replaced = earlier && !earlier->ended_ms ? earlier->id : 0;
    const LiveRace *live =
        races_train(call->api->races, &account, look_unpack(request->look), &setup, course, err);
    if (live && replaced)
        displace(call, replaced, "you have started other training from another connection");
    return live && take_the_saddle(call, live, &live->event);
}

bool task_resume_training(Call *call, Error *err)
{
    AccountId id = call->caller->session.account.id;
    const LiveRace *live = races_find_training(call->api->races, id);
    if (!live)
        return error_set(err, ERR_NOT_FOUND, "the server no longer has your training ride");
    live_race_apply(live, (RaceInput){.kind = INPUT_LINK_BACK, .rider = live_race_find(live, id)});
    if (live->event.state == EVENT_FINISHED)
        call->results_follow = live;
    return take_the_saddle(call, live, &live->event);
}

/* Word from a rider who gave up without a link. They may since have thought better of it, here or
 * at another computer. */
static void leave_from_afar(const Call *call, const LiveRace *live)
{
    const Caller *caller = call->caller;
    AccountId account = caller->session.account.id;
    if (!live || (caller->race == live->id && !caller->watching))
        return;
    if (presence_of(call, live, account) == WIRE__PRESENCE__PRESENCE_LINK_LOST)
        live_race_take_out(live, account);
}

bool task_leave(Call *call, Error *err)
{
    Caller *caller = call->caller;
    if (call->request->leave->id) {
        leave_from_afar(call, races_find_event(call->api->races, call->request->leave->id));
        return true;
    }
    if (!caller->race)
        return error_set(err, ERR_CONFLICT, "you are not in a race");
    if (caller->watching)
        caller->race = 0;
    const LiveRace *live = races_find(call->api->races, caller->race);
    if (live && !live->event.id)
        live_race_apply(live, (RaceInput){.kind = INPUT_RESUME});
    if (live)
        live_race_apply(live, (RaceInput){.kind = INPUT_LEAVE, .rider = caller->rider});
    return true;
}

bool task_pause(Call *call, Error *err)
{
    const LiveRace *live = races_find(call->api->races, call->caller->race);
    if (!live || live->event.id)
        return error_set(err, ERR_CONFLICT, "only training can be paused");
    live_race_apply(live,
                    (RaceInput){.kind = call->request->pause->paused ? INPUT_PAUSE : INPUT_RESUME});
    return true;
}

void say_to_race(Api *api, RaceId race, RiderNumber speaker, const char *text)
{
    Wire__Said said = WIRE__SAID__INIT;
    said.rider = speaker;
    said.text = (char *)text;
    Wire__Reply reply = WIRE__REPLY__INIT;
    REPLY_WITH(&reply, SAID, said) = &said;
    for (Caller *hearer = api->callers; hearer; hearer = hearer->next)
        if (hearer->race == race)
            caller_send(hearer, &reply);
}

bool task_say(Call *call, Error *err)
{
    Caller *caller = call->caller;
    const LiveRace *live = caller->watching ? NULL : races_find(call->api->races, caller->race);
    if (!live)
        return error_set(err, ERR_CONFLICT, "you are not in a race");
    if (!chat_check(call->request->say->text, live_race_is_racing(live, caller->rider), err))
        return false;
    if (!rate_take(words_from_a_rider, &caller->words_full_at_ms, clock_monotonic_ms()))
        return error_set(err, ERR_BUSY, "wait a moment before you say more");
    say_to_race(call->api, live->id, caller->rider, call->request->say->text);
    return true;
}
