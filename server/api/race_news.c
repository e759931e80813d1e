#include "server/api/race_news.h"

#include "common/base/memory.h"
#include "server/api/entry_reply.h"
#include "server/api/messages.h"
#include "server/api/shared_rows.h"
#include "server/club/control.h"

#include <stdlib.h>

/* Takes `fields`, which come before the rows. */
static void tell_field(Api *api, const LiveView *live, Caller *only, RowList list, Buffer *fields)
{
    SharedRows shared = shared_rows_pack(list, fields);
    for (Caller *caller = only ? only : api->callers; caller; caller = only ? NULL : caller->next) {
        bool is_outcomes = list.kind == WIRE__REPLY__BODY_OUTCOMES;
        /* A hub that has restarted hears of every outcome again. */
        if (caller->race != live->id ||
            (is_outcomes && caller->outcomes_told >= live->outcome_count))
            continue;
        if (is_outcomes)
            caller->outcomes_told = live->outcome_count;
        if (list.kind == WIRE__REPLY__BODY_JOINED)
            caller->seats_told = live->seat_count;
        Asker asker = caller_asker(caller);
        Delivery delivery = {0};
        delivery.bulk = shared_rows_write(&shared, list, &asker, NULL, &delivery.message);
        caller_deliver(caller, NULL, delivery);
    }
    shared_rows_free(&shared);
}

static void tell_seats(Api *api, const LiveView *live, Caller *only, int first)
{
    Arena arena = {0};
    Buffer fields = {0};
    Wire__Joined joined = WIRE__JOINED__INIT;
    joined.riders = message_riders(&arena, live, first);
    joined.n_riders = live->seat_count - first;
    wire_pack(&joined.base, &fields);
    arena_free(&arena);
    EventResults none = {0};
    tell_field(api, live, only, (RowList){WIRE__REPLY__BODY_JOINED, &none}, &fields);
}

static void tell_results(Api *api, const LiveView *live, Caller *only, const EventResults *results)
{
    Arena arena = {0};
    Buffer fields = {0};
    Wire__Results message = WIRE__RESULTS__INIT;
    message.event = message_event(&arena, &(Asker){0}, &results->event);
    message.teams = message_teams(&arena, results);
    message.n_teams = results->team_count;
    wire_pack(&message.base, &fields);
    arena_free(&arena);
    tell_field(api, live, only, (RowList){WIRE__REPLY__BODY_RESULTS, results}, &fields);
}

static void tell_outcomes(Api *api, const LiveView *live, Caller *only, int first)
{
    EventResults fresh = {.rows = (ResultRow *)live->outcomes + first,
                          .count = live->outcome_count - first};
    tell_field(api, live, only, (RowList){WIRE__REPLY__BODY_OUTCOMES, &fresh}, &(Buffer){0});
}

static EventResults results_so_far(const LiveView *live)
{
    EventResults results = {*live->event,
                            memory_copy(live->outcomes, live->outcome_count * sizeof(ResultRow)),
                            .count = live->outcome_count};
    Scoring scoring = event_scoring(live->event);
    results_judge_rows(&scoring, results.rows, results.count, sizeof *results.rows);
    return results;
}

void race_news_send_results(Caller *caller, const LiveView *live)
{
    EventResults results = results_so_far(live);
    tell_results(caller->api, live, caller, &results);
    event_results_free(&results);
}

void race_news_catch_up(Caller *caller, const LiveView *live)
{
    if (caller->seats_told < live->seat_count)
        tell_seats(caller->api, live, caller, caller->seats_told);
    if (caller->outcomes_told < live->outcome_count)
        tell_outcomes(caller->api, live, caller, caller->outcomes_told);
}

static void on_joined(void *api, const LiveView *live, int first)
{
    tell_seats(api, live, NULL, first);
}

static void on_outcomes(void *api, const LiveView *live, int first)
{
    tell_outcomes(api, live, NULL, first);
}

static void on_lost(void *api, const LiveView *live)
{
    for (Caller *caller = ((Api *)api)->callers; caller; caller = caller->next)
        if (caller->race == live->id)
            caller_hang_up(caller, ERR_BUSY, "the race is being opened again; connect again");
}

static void on_ended(void *context, const LiveView *live)
{
    Api *api = context;
    /* The stored rows also have the entrants who never came. */
    EventResults results = {0};
    if (live->event->kind == KIND_TRAINING ||
        !club_get_results(api->options.club, live->event->id, 0, false, &results, NULL)) {
        event_results_free(&results);
        results = results_so_far(live);
    }
    results.event.entered = true;
    tell_results(api, live, NULL, &results);
    entry_replies_forget(api, live->id);
    event_results_free(&results);
}

RaceListener api_race_listener(Api *api)
{
    return (RaceListener){api, on_joined, on_outcomes, on_ended, on_lost};
}

/* With `live`, to the speaker's team alone. */
static void say(Api *api, RaceId race, const LiveView *live, RiderNumber speaker, const char *text)
{
    Wire__Said said = WIRE__SAID__INIT;
    said.rider = speaker;
    said.text = (char *)text;
    said.to_team = live != NULL;
    Wire__Reply reply = WIRE__REPLY__INIT;
    REPLY_WITH(&reply, SAID, said) = &said;
    for (Caller *hearer = api->callers; race && hearer; hearer = hearer->next) {
        if (hearer->race != race || caller_role(hearer) == ROLE_NONE) /* no page shows chat */
            continue;
        if (!live || (!hearer->watching && live->seats[hearer->rider - 1].team.number ==
                                               live->seats[speaker - 1].team.number))
            caller_send(hearer, &reply);
    }
}

void race_news_say(Api *api, RaceId race, RiderNumber speaker, const char *text)
{
    say(api, race, NULL, speaker, text);
}

void race_news_say_to_team(Api *api, const LiveView *live, RiderNumber speaker, const char *text)
{
    say(api, live->id, live, speaker, text);
}

void race_news_tell_entrants(Api *api, const Event *event)
{
    int count;
    Arena arena = {0};
    Wire__Reply reply = WIRE__REPLY__INIT;
    REPLY_WITH(&reply, EVENT, event) = message_event(&arena, &(Asker){0}, event);
    reply.event->entered = true;
    EntryRow *entries = club_list_entries(api->options.club, event->id, &count, NULL);
    for (const EntryRow *entry = entries; entries && entry < entries + count; entry++)
        for (Caller *caller = caller_first_of(api, entry->account); caller;
             caller = caller_next_of(caller, entry->account))
            if (!caller->options.web_token)
                caller_send(caller, &reply);
    free(entries);
    arena_free(&arena);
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
    const Caller *first = caller_first_of(api, account);
    for (const Caller *other = first; other; other = caller_next_of(other, account))
        if (caller_rides(other, live->id, account))
            return WIRE__PRESENCE__PRESENCE_RIDING;
    return rider   ? WIRE__PRESENCE__PRESENCE_LINK_LOST
           : first ? WIRE__PRESENCE__PRESENCE_ONLINE
                   : WIRE__PRESENCE__PRESENCE_ABSENT;
}
