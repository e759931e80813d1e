/* What an organiser does on race night. */
#include "server/api/tasks.h"

#include "common/base/clock.h"
#include "common/base/text.h"
#include "common/event/chat.h"
#include "server/api/messages.h"
#include "server/club/judging.h"
#include "server/store/entry_rows.h"

#include <stdlib.h>

enum { DELAY_MAX_S = 7 * 24 * 3600 };

bool find_open_event(Call *call, EventId id, Event *event, LiveRace **live, Error *err)
{
    if (!store_get_event(call->store, id, 0, event, err))
        return false;
    *live = call->api->races ? races_find_event(call->api->races, id) : NULL;
    if (*live) {
        event->state = (*live)->event.state;
        event->start_ms = (*live)->event.start_ms;
    }
    return event->state < EVENT_FINISHED ||
           error_set(err, ERR_CONFLICT, "event %u, %s, is over", id, event->name);
}

static bool is_riding(const Caller *caller, const LiveRace *live, AccountId account)
{
    return live && caller->race == live->id && !caller->watching &&
           caller->session.account.id == account;
}

Wire__Presence presence_of(const Call *call, const LiveRace *live, AccountId account)
{
    RiderNumber rider = live ? live_race_find(live, account) : 0;
    if (rider && live->event.state != EVENT_SCHEDULED && !live_race_is_racing(live, rider))
        return WIRE__PRESENCE__PRESENCE_DONE;
    /* A connection that has gone silent stays open for a while. */
    if (rider && live->frame && rider <= live->frame->rider_count &&
        live->frame->riders[rider - 1].flags & RIDER_LINK_LOST)
        return WIRE__PRESENCE__PRESENCE_LINK_LOST;
    bool is_online = false;
    for (const Caller *other = call->api->callers; other; other = other->next) {
        if (is_riding(other, live, account))
            return WIRE__PRESENCE__PRESENCE_RIDING;
        is_online |= other->session.account.id == account;
    }
    return rider       ? WIRE__PRESENCE__PRESENCE_LINK_LOST
           : is_online ? WIRE__PRESENCE__PRESENCE_ONLINE
                       : WIRE__PRESENCE__PRESENCE_ABSENT;
}

bool task_get_roster(Call *call, Error *err)
{
    Event event;
    LiveRace *live;
    int count;
    EntryRow *entrants = find_open_event(call, call->request->get_roster->id, &event, &live, err)
                             ? store_list_entries(call->store, event.id, &count, err)
                             : NULL;
    if (!entrants)
        return false;
    Wire__Roster *roster = WIRE_NEW(&call->arena, wire__roster);
    roster->entrants = arena_zeroed(&call->arena, count, sizeof *roster->entrants);
    for (int i = 0; i < count; i++) {
        Wire__Entrant *row = roster->entrants[roster->n_entrants++] =
            WIRE_NEW(&call->arena, wire__entrant);
        row->name = arena_text(&call->arena, entrants[i].name);
        row->presence = presence_of(call, live, entrants[i].account);
    }
    free(entrants);
    REPLY_WITH(&call->reply, ROSTER, roster) = roster;
    return true;
}

bool task_announce(Call *call, Error *err)
{
    const Wire__Order *request = call->request->announce;
    Event event;
    LiveRace *live;
    if (!find_open_event(call, request->id, &event, &live, err) ||
        !chat_check(request->text, false, err))
        return false;
    if (!live)
        return error_set(err, ERR_CONFLICT, "nobody is in the pen of event %u to hear it",
                         event.id);
    say_to_race(call->api, live->id, 0, request->text);
    return true;
}

bool task_delay_event(Call *call, Error *err)
{
    const Wire__Order *request = call->request->delay_event;
    Event event;
    LiveRace *live;
    if (!find_open_event(call, request->id, &event, &live, err))
        return false;
    if (event.state != EVENT_SCHEDULED)
        return error_set(err, ERR_CONFLICT, "event %u has started; restart it instead", event.id);
    if (request->seconds < 1 || request->seconds > DELAY_MAX_S)
        return error_set(err, ERR_RANGE, "a delay is from 1 s to 7 days");
    int64_t delay_ms = INT64_C(1000) * request->seconds;
    event.start_ms += delay_ms;
    if (!store_set_event_start(call->store, event.id, event.start_ms, err))
        return false;
    if (live) {
        char length[CLOCK_TEXT_SIZE], news[CHAT_SIZE];
        live_race_delay(live, delay_ms);
        say_to_race(call->api, live->id, 0,
                    text_format(news, sizeof news, "The start is put back by %s.",
                                clock_format_duration(length, request->seconds, 0)));
    }
    REPLY_WITH(&call->reply, EVENT, event) = message_event(&call->arena, call->caller, &event);
    return true;
}

/* With CONFLICT, so that the client does not come back by itself. An organiser who rides keeps the
 * connection that gave the order. */
static void send_away(Call *call, Caller *rider, const char *reason)
{
    if (rider == call->caller)
        rider->race = 0;
    else
        caller_hang_up(rider, ERR_CONFLICT, reason);
}

bool task_remove_rider(Call *call, Error *err)
{
    const Wire__Order *request = call->request->remove_rider;
    Event event;
    LiveRace *live;
    Account account;
    if (!find_open_event(call, request->id, &event, &live, err) ||
        !find_member(call, request->text, &account, err) ||
        !store_bar_rider(call->store, event.id, account.id, event.state == EVENT_SCHEDULED, err))
        return false;
    live_race_take_out(live, account.id);
    if (live)
        live->gates_are_stale = true;
    for (Caller *other = call->api->callers; other; other = other->next)
        if (is_riding(other, live, account.id))
            send_away(call, other, REMOVED_SENTENCE);
    return true;
}

/* With `seconds`, it is run again that much later, as a new event with the same entrants. */
bool task_cancel_event(Call *call, Error *err)
{
    const Wire__Order *request = call->request->cancel_event;
    Event event;
    LiveRace *live;
    if (!find_open_event(call, request->id, &event, &live, err))
        return false;
    if (request->seconds > DELAY_MAX_S)
        return error_set(err, ERR_RANGE, "a restart is at most 7 days away");
    char reason[CHAT_SIZE] = "the organiser has cancelled this race";
    event.state = request->seconds ? EVENT_SCHEDULED : EVENT_ABANDONED;
    if (request->seconds)
        event.start_ms = clock_unix_ms() + INT64_C(1000) * request->seconds;
    if (!store_begin(call->store, err))
        return false;
    bool ok = judging_abandon(call->store, request->id, err) &&
              (!request->seconds || (store_add_event(call->store, &event, err) &&
                                     store_copy_entries(call->store, request->id, event.id, err)));
    if (!store_end(call->store, ok, err))
        return false;
    if (request->seconds)
        text_format(reason, sizeof reason,
                    "the organiser has restarted this race as event %u; choose it from the list",
                    event.id);
    for (Caller *other = call->api->callers; live && other; other = other->next)
        if (other->race == live->id)
            send_away(call, other, reason);
    if (live)
        races_discard(call->api->races, live);
    REPLY_WITH(&call->reply, EVENT, event) = message_event(&call->arena, call->caller, &event);
    return true;
}
