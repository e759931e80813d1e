/* What an organiser does on race night. */
#include "server/api/tasks.h"

#include "common/base/text.h"
#include "server/api/messages.h"
#include "server/api/race_news.h"
#include "server/club/control.h"

bool task_get_roster(Call *call, Error *err)
{
    EventId id = call->request->get_roster->id;
    Arena *arena = &call->arena;
    Roster roster;
    if (!club_get_roster(call->club, id, &roster, err)) {
        roster_free(&roster);
        return false;
    }
    LiveView live = club_view_event(call->club, id);
    Wire__Roster *message = REPLY_WITH(&call->reply, ROSTER, roster) =
        WIRE_NEW(arena, wire__roster);
    message->finishers = roster.finishers;
    message->unclaimed = roster.unclaimed;
    message->cancel_cost = arena_text(arena, roster.cancel_cost);
    message->end_cost = arena_text(arena, roster.end_cost);
    message->entrants = arena_zeroed(arena, roster.count, sizeof *message->entrants);
    for (int i = 0; i < roster.count; i++) {
        Wire__Entrant *row = message->entrants[message->n_entrants++] =
            WIRE_NEW(arena, wire__entrant);
        row->name = arena_text(arena, roster.entries[i].name);
        row->presence = race_news_presence(call->api, &live, roster.entries[i].account);
    }
    message->removed = arena_zeroed(arena, roster.removed_count, sizeof *message->removed);
    for (int i = 0; i < roster.removed_count; i++)
        message->removed[message->n_removed++] = arena_text(arena, roster.removed[i].name);
    roster_free(&roster);
    return true;
}

bool task_set_start(Call *call, Error *err)
{
    const Wire__SetStart *request = call->request->set_start;
    EntryRow wanted = {.category = (int)request->category,
                       .has_own_start = request->has_start,
                       .start_s = (int)request->start_s};
    return club_set_start(call->club, request->id, request->name, &wanted, err) &&
           call_log_act(call, wanted.account, NULL,
                        "set the start or pen of " THE_MEMBER " in event %u", request->id);
}

bool task_announce(Call *call, Error *err)
{
    const Wire__Order *request = call->request->announce;
    Event event;
    if (!club_get_open_event(call->club, request->id, &event, err) ||
        !chat_check(request->text, false, err))
        return false;
    RaceId race = club_view_event(call->club, event.id).id;
    race_news_say(call->api, race, 0, request->text);
    return race ||
           error_set(err, ERR_CONFLICT, "nobody is in the pen of event %u to hear it", event.id);
}

bool task_delay_event(Call *call, Error *err)
{
    const Wire__Order *request = call->request->delay_event;
    Event event;
    if (!club_delay_event(call->club, request->id, request->seconds, &event, err))
        return false;
    char length[CLOCK_TEXT_SIZE], news[CHAT_SIZE];
    text_format(news, sizeof news, "The start is put back by %s.",
                clock_format_duration(length, request->seconds, 0));
    race_news_say(call->api, club_view_event(call->club, event.id).id, 0, news);
    race_news_tell_entrants(call->api, &event);
    REPLY_WITH(&call->reply, EVENT, event) = message_event(&call->arena, &call->asker, &event);
    return call_log_act(call, 0, NULL, "delayed event %u, %s, by %s", event.id, event.name, length);
}

bool task_remove_rider(Call *call, Error *err)
{
    const Wire__Order *request = call->request->remove_rider;
    AccountId account;
    if (!club_remove_rider(call->club, request->id, request->text, &account, err))
        return false;
    RaceId race = club_view_event(call->club, request->id).id;
    for (Caller *other = call->api->callers; other; other = other->next)
        if (caller_rides(other, race, account))
            call_send_away(call, other, REMOVED_SENTENCE, 0);
    return call_log_act(call, account, NULL, "removed " THE_MEMBER " from event %u", request->id);
}

bool task_readmit_rider(Call *call, Error *err)
{
    const Wire__Order *request = call->request->readmit_rider;
    AccountId account;
    return club_readmit_rider(call->club, request->id, request->text, &account, err) &&
           call_log_act(call, account, NULL, "let " THE_MEMBER " back into event %u", request->id);
}

bool task_cancel_event(Call *call, Error *err)
{
    const Wire__Order *request = call->request->cancel_event;
    RaceId race = club_view_event(call->club, request->id).id;
    Event event;
    if (!club_cancel_event(call->club, request->id, request->seconds, &event, err))
        return false;
    char reason[CHAT_SIZE] = "the organiser has cancelled this race";
    if (request->seconds)
        text_format(reason, sizeof reason, RESTARTED_SENTENCE, event.id);
    for (Caller *other = call->api->callers; race && other; other = other->next)
        if (other->race == race)
            call_send_away(call, other, reason, request->seconds ? event.id : 0);
    race_news_tell_entrants(call->api, &event);
    REPLY_WITH(&call->reply, EVENT, event) = message_event(&call->arena, &call->asker, &event);
    return request->seconds
               ? call_log_act(call, 0, NULL, "restarted event %u, %s, as event %u", request->id,
                              event.name, event.id)
               : call_log_act(call, 0, NULL, "cancelled event %u, %s", event.id, event.name);
}

bool task_end_event(Call *call, Error *err)
{
    call->event = call->request->end_event->id;
    if (!club_end_event(call->club, call->event, err))
        return false;
    race_news_say(call->api, club_view_event(call->club, call->event).id, 0,
                  "The organiser has ended the race.");
    return call_log_act(call, 0, NULL, "ended event %u", call->event);
}

bool wait_for_end(Call *call, Error *err)
{
    return !club_view_event(call->club, call->event).id ||
           error_set(
               err, ERR_IO,
               "the race has ended, but its results are not stored yet; see the server's log");
}

bool wait_for_gun(Call *call, Error *err)
{
    return club_check_no_gun_is_due(call->club, err);
}
