#include "server/cluster/member.h"

#include "common/base/clock.h"
#include "common/base/log.h"
#include "common/base/memory.h"
#include "server/cluster/chore.h"
#include "server/cluster/subjects.h"
#include "server/cluster/tenure.h"

#include <stdlib.h>

enum {
    POLL_MS = 500,
    JOIN_WITHIN_MS = 120000,
    DRAIN_WITHIN_MS = 20000, /* longer than an election */
    DRAIN_POLL_MS = 20,
    /* JetStream may answer a moment before the others' beats get through again. */
    ANSWERING_FOR_MS = 1500,
    MISSING_FOR_MS = 1500, /* a new leader's list may be a moment behind */
    SILENCE_IS_A_FAULT_MS = 10000,
    /* Nothing tells its own isolation from NATS being down for all. This outlasts a restart of NATS
     * and its election, and ends before the stand-ins of a race that went on elsewhere do. */
    SILENCE_IS_CUT_OFF_MS = 30000,
};

typedef struct {
    RaceId race;
    Tenure *tenure;
    int64_t listed_ms;
} Held;

struct Member {
    MemberOptions options;
    Broker *broker;
    Roster *roster;
    Relay *relay;
    Terms terms;
    Chore *chore;
    BrokerListener *changes;
    OrderSink races;
    ContentsWatcher watcher;
    atomic_bool is_draining, is_drained;

    /* Its thread's own. */
    Held held[NODE_EVENTS_MAX];
    int held_count;
    int64_t answered_ms, answering_since_ms;
    bool is_cut_off;
    Error refusal;
};

/* ---- Holding races ---- */

static void tell_roster(Member *member, bool is_draining)
{
    Holding holdings[NODE_EVENTS_MAX];
    for (int i = 0; i < member->held_count; i++)
        holdings[i] = (Holding){member->held[i].race,
                                tenure_stage(member->held[i].tenure) == TENURE_RACE_IS_OVER};
    roster_set_holdings(member->roster, holdings, member->held_count, is_draining);
}

static void let_go(Member *member, bool hands_over_all)
{
    for (int i = member->held_count - 1; i >= 0; i--) {
        Held *held = &member->held[i];
        if (hands_over_all)
            tenure_give_up(held->tenure, true);
        if (tenure_stage(held->tenure) != TENURE_GONE)
            continue;
        tenure_destroy(held->tenure);
        *held = member->held[--member->held_count];
    }
}

static void drop_closed_races(Member *member, const Contents *contents)
{
    for (Held *held = member->held; held < member->held + member->held_count; held++)
        if (contents_find(contents, TAPE_ORDERS, held->race))
            held->listed_ms = member->answered_ms;
        else if (member->answered_ms - held->listed_ms > MISSING_FOR_MS &&
                 member->answered_ms - member->answering_since_ms > MISSING_FOR_MS)
            tenure_give_up(held->tenure, false);
}

static void take_races(Member *member, const Contents *contents)
{
    OpenRace *races = memory_zeroed(contents->count + 1, sizeof *races);
    int count = 0;
    for (const TapeName *tape = contents->tapes; tape < contents->tapes + contents->count; tape++)
        if (tape->kind == TAPE_ORDERS)
            races[count++] =
                (OpenRace){tape->race, !contents_find(contents, TAPE_JOURNAL, tape->race)};
    count = roster_share_out(member->roster, races, count,
                             member->answered_ms - member->answering_since_ms >= ANSWERING_FOR_MS);
    const TenureOptions options = {member->broker, member->roster,           member->relay,
                                   member->races,  member->terms.time_scale, chore_ring,
                                   member->chore};
    for (int i = 0; i < count && member->held_count < NODE_EVENTS_MAX; i++) {
        Tenure *tenure = tenure_start(&options, races[i].race, contents);
        if (tenure)
            member->held[member->held_count++] = (Held){races[i].race, tenure, member->answered_ms};
    }
    free(races);
}

/* ---- Watching the stream ---- */

static bool accept_terms(Member *member, const Terms *terms)
{
    if (terms_are_equal(terms, &member->terms))
        return true;
    if (member->options.terms || member->refusal.code)
        return false;
    if (terms_check(terms, &member->refusal))
        error_set(&member->refusal, ERR_CONFLICT,
                  "the hub has been started with other settings; start this node again");
    member->options.stop(member->options.context);
    return false;
}

static void look_at_stream(Member *member)
{
    Contents contents;
    StreamAnswer answer = stream_list(member->broker, &contents, NULL);
    int64_t now_ms = clock_monotonic_ms();
    if (answer == STREAM_NO && member->options.terms)
        stream_set_terms(member->broker, &member->terms, 0, NULL);
    if (answer != STREAM_YES || !member->answering_since_ms)
        member->answering_since_ms = answer == STREAM_YES ? now_ms : 0;
    if (answer != STREAM_YES) /* so that it calls no race orphaned on old news */
        roster_forget_orphans(member->roster);
    if (answer == STREAM_YES && accept_terms(member, &contents.terms)) {
        member->answered_ms = now_ms;
        drop_closed_races(member, &contents);
        take_races(member, &contents);
        tell_roster(member, false);
        member->watcher.see(member->watcher.context, &contents);
    }
    contents_free(&contents);
}

static void note_silence(Member *member)
{
    bool is_cut_off = clock_monotonic_ms() - member->answered_ms > SILENCE_IS_CUT_OFF_MS;
    if (is_cut_off == member->is_cut_off)
        return;
    member->is_cut_off = is_cut_off;
    if (is_cut_off)
        log_warning("JetStream has not answered for %d s, so no race runs here until it does",
                    SILENCE_IS_CUT_OFF_MS / 1000);
    else
        log_info("JetStream answers again");
    if (member->options.note_cut_off)
        member->options.note_cut_off(member->options.context, is_cut_off);
}

static int take_turn(void *context)
{
    Member *member = context;
    Vitals *vitals = member->options.vitals;
    bool is_draining = member->is_draining;
    let_go(member, is_draining || member->is_cut_off);
    tell_roster(member, is_draining);
    member->is_drained = is_draining && member->held_count == 0;
    if (!is_draining)
        look_at_stream(member);
    note_silence(member);
    vitals->cluster_fault = is_draining                     ? "this machine is draining\n"
                            : !broker_is_up(member->broker) ? "NATS cannot be reached\n"
                            : clock_monotonic_ms() - member->answered_ms > SILENCE_IS_A_FAULT_MS
                                ? "JetStream is not answering\n"
                                : NULL;
    return POLL_MS;
}

/* ---- Joining and leaving ---- */

/* Another club's races may be all that there is of its finishes. */
static bool set_terms(Member *member, const Contents *contents, Error *err)
{
    member->terms = *member->options.terms;
    if (contents->count > 0 && contents->terms.club != member->terms.club)
        return error_set(err, ERR_CONFLICT,
                         "this NATS holds open races of another data folder; start the hub with "
                         "that one, or delete the stream PACELINE");
    return terms_are_equal(&contents->terms, &member->terms) ||
           stream_set_terms(member->broker, &member->terms, contents->replicas, err);
}

static bool try_terms(Member *member, Error *err)
{
    Contents contents;
    StreamAnswer answer = stream_list(member->broker, &contents, err);
    member->terms = contents.terms;
    bool ok = member->options.terms ? answer != STREAM_UNKNOWN && set_terms(member, &contents, err)
                                    : answer == STREAM_YES && terms_check(&contents.terms, err);
    contents_free(&contents);
    return ok;
}

static bool agree_terms(Member *member, Error *err)
{
    int64_t until_ms = clock_monotonic_ms() + JOIN_WITHIN_MS;
    for (bool has_said = false; !try_terms(member, err); has_said = true) {
        if (err->code != ERR_BUSY || clock_monotonic_ms() > until_ms)
            return false;
        if (!has_said)
            log_info("waiting, as %s", err->message);
        clock_sleep_ms(POLL_MS);
    }
    member->answered_ms = clock_monotonic_ms();
    return true;
}

Member *member_join(const MemberOptions *options, Error *err)
{
    Member *member = memory_zeroed(1, sizeof *member);
    member->options = *options;
    member->chore = chore_create("member", take_turn, member);
    RosterOptions roster = {options->name, options->vitals, options->stop, options->context};
    /* A second hub must be found out before it touches the terms. */
    if ((member->broker = broker_open(&options->address, options->name, err)) &&
        (options->terms || agree_terms(member, err)) &&
        (member->roster = roster_join(member->broker, &roster, err)) &&
        (!options->terms || agree_terms(member, err))) {
        member->relay = relay_create(member->broker, options->terms);
        return member;
    }
    member_destroy(member);
    return NULL;
}

Broker *member_broker(const Member *member)
{
    return member->broker;
}

Relay *member_relay(const Member *member)
{
    return member->relay;
}

Terms member_terms(const Member *member)
{
    return member->terms;
}

NodeDirectory member_directory(const Member *member)
{
    return roster_directory(member->roster);
}

bool member_start(Member *member, Runner *runner, FrameSink network, ContentsWatcher watcher,
                  Error *err)
{
    member->races = runner_orders(runner);
    member->watcher = watcher;
    member->changes =
        broker_listen(member->broker, subject_of_changes(), broker_ring, member->chore);
    return relay_start(member->relay, runner_inputs(runner), network, err) &&
           roster_speak(member->roster, err) && chore_start(member->chore, err);
}

bool member_drain(Member *member, Error *err)
{
    if (!member || !member->changes || member->is_draining)
        return true;
    member->is_draining = true;
    chore_ring(member->chore);
    for (int64_t until_ms = clock_monotonic_ms() + DRAIN_WITHIN_MS;
         !member->is_drained && clock_monotonic_ms() < until_ms;)
        clock_sleep_ms(DRAIN_POLL_MS);
    chore_stop(member->chore);
    if (member->refusal.code)
        return error_set(err, member->refusal.code, "%s", member->refusal.message);
    return member->held_count == 0 ||
           error_set(err, ERR_IO,
                     "NATS did not answer, so event %u will go on from where it last did",
                     race_id_event(member->held[0].race));
}

void member_stop(Member *member)
{
    if (!member)
        return;
    broker_unlisten(member->changes);
    member->changes = NULL;
    chore_stop(member->chore);
    while (member->held_count > 0)
        tenure_destroy(member->held[--member->held_count].tenure);
    relay_stop(member->relay);
}

void member_destroy(Member *member)
{
    if (!member)
        return;
    member_stop(member);
    relay_destroy(member->relay);
    roster_leave(member->roster);
    chore_destroy(member->chore);
    broker_close(member->broker);
    free(member);
}
