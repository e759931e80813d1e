#include "server/api/race_news.h"

#include "common/base/memory.h"
#include "server/api/messages.h"

static void on_joined(void *context, const LiveView *live, int first)
{
    Arena arena = {0};
    Wire__Joined joined = WIRE__JOINED__INIT;
    joined.riders = arena_zeroed(&arena, live->seat_count - first, sizeof *joined.riders);
    for (int i = first; i < live->seat_count; i++)
        joined.riders[joined.n_riders++] = message_rider(&arena, &live->seats[i], i + 1);
    Wire__Reply reply = WIRE__REPLY__INIT;
    REPLY_WITH(&reply, JOINED, joined) = &joined;
    for (Caller *caller = ((Api *)context)->callers; caller; caller = caller->next)
        if (caller->race == live->id)
            caller_send(caller, &reply);
    arena_free(&arena);
}

static void on_outcomes(void *context, const LiveView *live, int first)
{
    for (Caller *caller = ((Api *)context)->callers; caller; caller = caller->next) {
        if (caller->race != live->id)
            continue;
        Arena arena = {0};
        Asker asker = caller_asker(caller);
        Wire__Outcomes news = WIRE__OUTCOMES__INIT;
        news.results = arena_zeroed(&arena, live->outcome_count - first, sizeof *news.results);
        for (int i = first; i < live->outcome_count; i++)
            news.results[news.n_results++] = message_result(&arena, &asker, &live->outcomes[i]);
        Wire__Reply reply = WIRE__REPLY__INIT;
        REPLY_WITH(&reply, OUTCOMES, outcomes) = &news;
        caller_send(caller, &reply);
        arena_free(&arena);
    }
}

static void send_results(Caller *caller, const EventResults *results)
{
    Arena arena = {0};
    Asker asker = caller_asker(caller);
    Wire__Reply reply = WIRE__REPLY__INIT;
    REPLY_WITH(&reply, RESULTS, results) = message_results(&arena, &asker, results);
    caller_send(caller, &reply);
    arena_free(&arena);
}

void race_news_send_results(Caller *caller, const LiveView *live)
{
    EventResults results = {*live->event,
                            memory_copy(live->outcomes, live->outcome_count * sizeof(ResultRow)),
                            .count = live->outcome_count};
    results_rank_rows(results.rows, results.count, sizeof *results.rows);
    send_results(caller, &results);
    event_results_free(&results);
}

static void on_ended(void *context, const LiveView *live)
{
    Api *api = context;
    /* The stored rows also have the entrants who never came. */
    EventResults stored = {0};
    bool is_stored = live->event->id &&
                     club_get_results(api->options.club, live->event->id, 0, false, &stored, NULL);
    stored.event.entered = true;
    for (Caller *caller = api->callers; caller; caller = caller->next) {
        if (caller->race == live->id && is_stored)
            send_results(caller, &stored);
        else if (caller->race == live->id)
            race_news_send_results(caller, live);
    }
    event_results_free(&stored);
}

RaceListener api_race_listener(Api *api)
{
    return (RaceListener){api, on_joined, on_outcomes, on_ended};
}

void race_news_say(Api *api, RaceId race, RiderNumber speaker, const char *text)
{
    Wire__Said said = WIRE__SAID__INIT;
    said.rider = speaker;
    said.text = (char *)text;
    Wire__Reply reply = WIRE__REPLY__INIT;
    REPLY_WITH(&reply, SAID, said) = &said;
    for (Caller *hearer = api->callers; race && hearer; hearer = hearer->next)
        if (hearer->race == race)
            caller_send(hearer, &reply);
}

bool caller_rides(const Caller *caller, RaceId race, AccountId account)
{
    return race && caller->race == race && !caller->watching &&
           caller->session.account.id == account;
}

Wire__Presence race_news_presence(const Api *api, const LiveView *live, AccountId account)
{
    RiderNumber rider = live_view_find(live, account);
    if (rider && live->seats[rider - 1].has_outcome)
        return WIRE__PRESENCE__PRESENCE_DONE;
    /* A connection that has gone silent stays open for a while. */
    if (rider && live->frame && rider <= live->frame->rider_count &&
        live->frame->riders[rider - 1].flags & RIDER_LINK_LOST)
        return WIRE__PRESENCE__PRESENCE_LINK_LOST;
    bool is_online = false;
    for (const Caller *other = api->callers; other; other = other->next) {
        if (caller_rides(other, live->id, account))
            return WIRE__PRESENCE__PRESENCE_RIDING;
        is_online |= other->session.account.id == account;
    }
    return rider       ? WIRE__PRESENCE__PRESENCE_LINK_LOST
           : is_online ? WIRE__PRESENCE__PRESENCE_ONLINE
                       : WIRE__PRESENCE__PRESENCE_ABSENT;
}
