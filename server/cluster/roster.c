#include "server/cluster/roster.h"

#include "common/base/clock.h"
#include "common/base/log.h"
#include "common/base/memory.h"
#include "common/base/text.h"
#include "server/cluster/chore.h"
#include "server/cluster/placement.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum {
    BEAT_MS = 500,
    LISTEN_FIRST_MS = 2 * BEAT_MS + 100,
    OUT_OF_TOUCH_MS = 2500, /* after which a machine is given no race, and doubts its own ears */
};

typedef struct {
    MachineId id;
    int64_t heard_ms;
    Presence presence;
} Machine;

struct Roster {
    Broker *broker;
    RosterOptions options;
    Chore *chore;
    BrokerListener *beats, *drains;
    Queue *drain_requests; /* names, on their way out */

    pthread_mutex_t lock; /* on all below */
    Presence own;
    bool is_leaving;
    Machine others[NODES_MAX - 1];
    int other_count;
    char expected[NODES_MAX][NODE_NAME_SIZE]; /* all that have spoken, and have not taken leave */
    int expected_count;
    int64_t echo_ms, in_touch_since_ms; /* by its own beats, which NATS sends back */
};

static void code_presence(Coder *coder, Presence *presence, bool *is_leaving)
{
    NodeFacts *facts = &presence->facts;
    code_bool(coder, is_leaving);
    code_text(coder, facts->name, sizeof facts->name);
    code_text(coder, facts->fault, sizeof facts->fault);
    CODE(coder, facts->connections);
    CODE(coder, facts->race_riders);
    code_bool(coder, &facts->is_hub);
    code_bool(coder, &facts->is_draining);
    code_count(coder, &presence->holding_count, NODE_EVENTS_MAX);
    facts->event_count = 0;
    for (int i = 0; i < presence->holding_count; i++) {
        Holding *holding = &presence->holdings[i];
        CODE(coder, holding->race);
        code_bool(coder, &holding->has_ended);
        if (!holding->has_ended)
            facts->events[facts->event_count++] = race_id_event(holding->race);
    }
    code_count(coder, &presence->orphan_count, NODE_EVENTS_MAX);
    code_bytes(coder, presence->orphans, presence->orphan_count * sizeof(RaceId));
}

/* ---- Hearing and being heard ---- */

static bool is_settled(const Roster *roster, int64_t now_ms)
{
    return now_ms - roster->echo_ms < OUT_OF_TOUCH_MS &&
           roster->echo_ms - roster->in_touch_since_ms >= SILENT_IS_DEAD_MS;
}

static void forget(Roster *roster, Machine *machine)
{
    *machine = roster->others[--roster->other_count];
}

/* At its own echo, as by then it has heard all that was said before. */
static void hear_own_beat(Roster *roster, int64_t now_ms)
{
    if (now_ms - roster->echo_ms >= OUT_OF_TOUCH_MS)
        roster->in_touch_since_ms = now_ms;
    roster->echo_ms = now_ms;
    for (int i = roster->other_count - 1; i >= 0 && is_settled(roster, now_ms); i--)
        if (now_ms - roster->others[i].heard_ms >= SILENT_IS_DEAD_MS) {
            log_warning("%s has gone silent", roster->others[i].presence.facts.name);
            forget(roster, &roster->others[i]);
        }
}

static int find_expected(const Roster *roster, const char *name)
{
    int index = 0;
    while (index < roster->expected_count && strcmp(roster->expected[index], name) != 0)
        index++;
    return index;
}

static void expect(Roster *roster, const char *name, bool is_expected)
{
    int index = find_expected(roster, name);
    if (is_expected && index == roster->expected_count && index < NODES_MAX)
        text_copy(roster->expected[roster->expected_count++], NODE_NAME_SIZE, name);
    else if (!is_expected && index < roster->expected_count)
        memmove(roster->expected[index], roster->expected[--roster->expected_count],
                NODE_NAME_SIZE);
}

static void hear_other(Roster *roster, const Machine *heard, bool is_leaving)
{
    Machine *machine = roster->others, *end = machine + roster->other_count;
    while (machine < end && machine->id != heard->id)
        machine++;
    if (machine == roster->others + COUNT_OF(roster->others))
        return;
    roster->other_count += machine == end;
    *machine = *heard;
    expect(roster, heard->presence.facts.name, !is_leaving);
    if (is_leaving)
        forget(roster, machine);
}

static void on_beat(void *context, MachineId sender, Coder *message)
{
    Roster *roster = context;
    Machine heard = {sender, clock_monotonic_ms()};
    bool is_leaving = false;
    code_presence(message, &heard.presence, &is_leaving);
    pthread_mutex_lock(&roster->lock);
    if (sender == broker_self(roster->broker))
        hear_own_beat(roster, heard.heard_ms);
    else if (!message->in.failed)
        hear_other(roster, &heard, is_leaving);
    pthread_mutex_unlock(&roster->lock);
}

static void on_drain(void *context, MachineId sender, Coder *message)
{
    (void)sender;
    Roster *roster = context;
    const RosterOptions *options = &roster->options;
    char name[NODE_NAME_SIZE];
    code_text(message, name, sizeof name);
    pthread_mutex_lock(&roster->lock);
    expect(roster, name, false); /* until it speaks again, as it does while it drains */
    pthread_mutex_unlock(&roster->lock);
    if (options->drain && strcmp(name, options->name) == 0)
        options->drain(options->context);
}

static int beat(void *context)
{
    Roster *roster = context;
    const Vitals *vitals = roster->options.vitals;
    const char *fault = vitals_fault(vitals);
    Buffer message = {0};
    Coder coder = coder_writing(&message);
    pthread_mutex_lock(&roster->lock);
    NodeFacts *facts = &roster->own.facts;
    facts->connections = vitals->connections;
    facts->race_riders = vitals->riders;
    text_format(facts->fault, sizeof facts->fault, "%.*s", fault ? (int)strcspn(fault, "\n") : 0,
                fault ? fault : "");
    code_presence(&coder, &roster->own, &roster->is_leaving);
    pthread_mutex_unlock(&roster->lock);
    broker_publish(roster->broker, broker_subject("beat"), &message);
    for (char name[NODE_NAME_SIZE]; queue_pop(roster->drain_requests, name);) {
        message.size = 0;
        code_text(&coder, name, sizeof name);
        broker_publish(roster->broker, broker_subject("drain"), &message);
    }
    buffer_free(&message);
    return BEAT_MS;
}

static bool check_room(Roster *roster, Error *err)
{
    const char *name = roster->options.name;
    bool ok = true;
    pthread_mutex_lock(&roster->lock);
    for (int i = 0; ok && i < roster->other_count; i++)
        ok = strcmp(roster->others[i].presence.facts.name, name) != 0 ||
             error_set(err, ERR_CONFLICT, "a machine named %s is already running on this NATS",
                       name);
    if (ok && roster->other_count == COUNT_OF(roster->others))
        ok = error_set(err, ERR_RANGE, "a cluster has at most %d machines", NODES_MAX);
    pthread_mutex_unlock(&roster->lock);
    return ok;
}

Roster *roster_join(Broker *broker, const RosterOptions *options, Error *err)
{
    Roster *roster = memory_zeroed(1, sizeof *roster);
    roster->broker = broker;
    roster->options = *options;
    roster->own.facts.is_hub = strcmp(options->name, HUB_NAME) == 0;
    text_copy(roster->own.facts.name, NODE_NAME_SIZE, options->name);
    pthread_mutex_init(&roster->lock, NULL);
    roster->chore = chore_create("roster", beat, roster);
    roster->drain_requests = queue_create(NODE_NAME_SIZE, NODES_MAX);
    queue_set_wake(roster->drain_requests, chore_ring, roster->chore);
    roster->beats = broker_listen(broker, broker_subject("beat"), on_beat, roster);
    roster->drains = broker_listen(broker, broker_subject("drain"), on_drain, roster);
    clock_sleep_ms(LISTEN_FIRST_MS);
    if (check_room(roster, err))
        return roster;
    roster_leave(roster);
    return NULL;
}

bool roster_speak(Roster *roster, Error *err)
{
    return chore_start(roster->chore, err);
}

void roster_leave(Roster *roster)
{
    if (!roster)
        return;
    broker_unlisten(roster->beats);
    broker_unlisten(roster->drains);
    pthread_mutex_lock(&roster->lock);
    roster->is_leaving = true;
    pthread_mutex_unlock(&roster->lock);
    chore_destroy(roster->chore);
    queue_destroy(roster->drain_requests);
    pthread_mutex_destroy(&roster->lock);
    free(roster);
}

/* ---- Who holds what ---- */

void roster_set_holdings(Roster *roster, const Holding *holdings, int count, bool is_draining)
{
    pthread_mutex_lock(&roster->lock);
    Presence *own = &roster->own;
    bool is_news = count != own->holding_count || is_draining != own->facts.is_draining;
    memcpy(own->holdings, holdings, count * sizeof *holdings);
    own->holding_count = count;
    own->facts.is_draining = is_draining;
    own->orphan_count = is_draining ? 0 : own->orphan_count;
    pthread_mutex_unlock(&roster->lock);
    if (is_news)
        chore_ring(roster->chore);
}

static bool holds(const Presence *presence, RaceId race)
{
    for (int i = 0; i < presence->holding_count; i++)
        if (presence->holdings[i].race == race)
            return true;
    return false;
}

bool roster_holds(Roster *roster, MachineId machine, RaceId race)
{
    bool answer = false;
    pthread_mutex_lock(&roster->lock);
    for (int i = 0; i < roster->other_count; i++)
        answer |= roster->others[i].id == machine && holds(&roster->others[i].presence, race);
    pthread_mutex_unlock(&roster->lock);
    return answer;
}

/* This machine is first. One that has been started again is there once, as it is now. */
static int list_heard(const Roster *roster, int within_ms, NodeFacts nodes[NODES_MAX])
{
    int count = 0;
    nodes[count++] = roster->own.facts;
    for (const Machine *one = roster->others; one < roster->others + roster->other_count; one++) {
        const char *name = one->presence.facts.name;
        bool is_listed = clock_monotonic_ms() - one->heard_ms < within_ms &&
                         strcmp(name, roster->options.name) != 0;
        for (int i = 0; is_listed && i < roster->other_count; i++)
            is_listed = roster->others[i].heard_ms <= one->heard_ms ||
                        strcmp(roster->others[i].presence.facts.name, name) != 0;
        if (is_listed)
            nodes[count++] = one->presence.facts;
    }
    return count;
}

static bool is_held(const Roster *roster, RaceId race)
{
    bool answer = holds(&roster->own, race);
    for (int i = 0; i < roster->other_count; i++)
        answer |= holds(&roster->others[i].presence, race);
    return answer;
}

static bool is_said_to_be_orphaned(const Roster *roster, RaceId race)
{
    for (const Machine *one = roster->others; one < roster->others + roster->other_count; one++)
        for (int i = 0; i < one->presence.orphan_count; i++)
            if (one->presence.orphans[i] == race &&
                clock_monotonic_ms() - one->heard_ms < OUT_OF_TOUCH_MS)
                return true;
    return false;
}

int roster_share_out(Roster *roster, OpenRace *races, int count, bool has_jetstream)
{
    NodeFacts nodes[NODES_MAX];
    int kept = 0;
    pthread_mutex_lock(&roster->lock);
    Presence *own = &roster->own;
    bool is_sure = has_jetstream && is_settled(roster, clock_monotonic_ms());
    int node_count = list_heard(roster, OUT_OF_TOUCH_MS, nodes);
    own->orphan_count = 0;
    for (int i = 0; i < count; i++) {
        RaceId race = races[i].race;
        if (is_held(roster, race))
            continue;
        if (is_sure && own->orphan_count < NODE_EVENTS_MAX)
            own->orphans[own->orphan_count++] = race;
        if (placement_give_race(nodes, node_count) == 0 &&
            (is_sure || races[i].is_new || is_said_to_be_orphaned(roster, race)))
            races[kept++] = races[i];
    }
    pthread_mutex_unlock(&roster->lock);
    return kept;
}

void roster_forget_orphans(Roster *roster)
{
    pthread_mutex_lock(&roster->lock);
    roster->own.orphan_count = 0;
    pthread_mutex_unlock(&roster->lock);
}

/* ---- For admins ---- */

static int add_silent(const Roster *roster, NodeFacts nodes[NODES_MAX], int count)
{
    for (int i = 0; i < roster->expected_count && count < NODES_MAX; i++) {
        const char *name = roster->expected[i];
        NodeFacts *node = nodes;
        while (node < nodes + count && strcmp(node->name, name) != 0)
            node++;
        if (node < nodes + count)
            continue;
        nodes[count++] = (NodeFacts){.is_hub = strcmp(name, HUB_NAME) == 0,
                                     .is_silent = true,
                                     .fault = "it has gone silent"};
        text_copy(node->name, sizeof node->name, name);
    }
    return count;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const NodeFacts *)a)->name, ((const NodeFacts *)b)->name);
}

static int list_nodes(void *context, NodeFacts nodes[NODES_MAX])
{
    Roster *roster = context;
    pthread_mutex_lock(&roster->lock);
    int count = add_silent(roster, nodes, list_heard(roster, SILENT_IS_DEAD_MS, nodes));
    pthread_mutex_unlock(&roster->lock);
    qsort(nodes, count, sizeof *nodes, compare_names);
    return count;
}

static bool drain_node(void *context, const char *name, Error *err)
{
    Roster *roster = context;
    NodeFacts nodes[NODES_MAX];
    if (strcmp(name, HUB_NAME) == 0)
        return error_set(err, ERR_CONFLICT, "the hub cannot be drained; races go on when it stops");
    for (int i = list_nodes(roster, nodes) - 1; i >= 0; i--)
        if (strcmp(nodes[i].name, name) == 0)
            return queue_push(roster->drain_requests, nodes[i].name) ||
                   error_set(err, ERR_BUSY, "NATS is not answering; try again in a moment");
    return error_set(err, ERR_NOT_FOUND, "no node named %s is running", name);
}

NodeDirectory roster_directory(Roster *roster)
{
    return (NodeDirectory){roster, list_nodes, drain_node};
}
