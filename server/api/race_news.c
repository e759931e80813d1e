#include "server/api/race_news.h"

#include "server/api/messages.h"
#include "server/club/judging.h"

#include <stdlib.h>

static void on_joined(void *context, const LiveRace *live, int first)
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

static void on_outcomes(void *context, const LiveRace *live, int first)
{
    for (Caller *caller = ((Api *)context)->callers; caller; caller = caller->next) {
        if (caller->race != live->id)
            continue;
        Arena arena = {0};
        Wire__Outcomes news = WIRE__OUTCOMES__INIT;
        news.results = arena_zeroed(&arena, live->outcomes_stored - first, sizeof *news.results);
        for (int i = first; i < live->outcomes_stored; i++)
            news.results[news.n_results++] = message_result(&arena, caller, &live->outcomes[i]);
        Wire__Reply reply = WIRE__REPLY__INIT;
        REPLY_WITH(&reply, OUTCOMES, outcomes) = &news;
        caller_send(caller, &reply);
        arena_free(&arena);
    }
}

static void send_results(Caller *caller, const Event *event, const ResultRow *rows, int count)
{
    Arena arena = {0};
    Wire__Reply reply = WIRE__REPLY__INIT;
    REPLY_WITH(&reply, RESULTS, results) = message_results(&arena, caller, event, rows, count);
    caller_send(caller, &reply);
    arena_free(&arena);
}

void race_news_send_results(Caller *caller, const LiveRace *live)
{
    send_results(caller, &live->event, live->outcomes, live->outcomes_stored);
}

static void on_ended(void *context, const LiveRace *live)
{
    Api *api = context;
    Store *store = api->options.store;
    /* The stored rows also have the entrants who never came. */
    Event event;
    int count;
    ResultRow *rows = live->event.id && store_get_event(store, live->event.id, 0, &event, NULL)
                          ? judging_list_results(store, &event, &count, NULL)
                          : NULL;
    event.entered = true;
    for (Caller *caller = api->callers; caller; caller = caller->next) {
        if (caller->race == live->id && rows)
            send_results(caller, &event, rows, count);
        else if (caller->race == live->id)
            race_news_send_results(caller, live);
    }
    free(rows);
}

RaceListener api_race_listener(Api *api)
{
    return (RaceListener){api, on_joined, on_outcomes, on_ended};
}
