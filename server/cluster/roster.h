/* Who is in the cluster. Every machine says twice a second how it is and which races it holds, and
 * keeps what the others last said. That only decides who tries to take a race; the race's journal
 * decides who has it. Any thread may call these. */
#pragma once

#include "server/cluster/broker.h"
#include "server/race/nodes.h"
#include "server/race/runner.h"

#define HUB_NAME "hub"

enum { SILENT_IS_DEAD_MS = 6000 };

typedef struct {
    RaceId race;
    bool has_ended; /* and waits for the hub to store it */
} Holding;

/* What a machine says of itself. */
typedef struct {
    NodeFacts facts;
    Holding holdings[NODE_EVENTS_MAX];
    int holding_count;
    RaceId orphans[NODE_EVENTS_MAX]; /* whose holders it is sure have gone */
    int orphan_count;
} Presence;

typedef struct {
    const char *name;
    const Vitals *vitals;
    void (*drain)(void *context); /* on the broker's thread, when an admin asks for it */
    void *context;
} RosterOptions;

typedef struct Roster Roster;

/* Listens for a second first, and fails if another machine has the name. */
Roster *roster_join(Broker *broker, const RosterOptions *options, Error *err);
/* From now on the others know of this machine, and leave it its share of the races. */
bool roster_speak(Roster *roster, Error *err);
void roster_leave(Roster *roster);
NodeDirectory roster_directory(Roster *roster);

void roster_set_holdings(Roster *roster, const Holding *holdings, int count, bool is_draining);
bool roster_holds(Roster *roster, MachineId machine, RaceId race);

typedef struct {
    RaceId race;
    bool is_new; /* it has never had a holder */
} OpenRace;

/* Of these races, keeps those that nobody holds and that fall to this machine, and returns how
 * many. A holder's silence counts only if this machine, or another, has been in touch for so long
 * that it would have heard: and so never this one's, unless `has_jetstream`. */
int roster_share_out(Roster *roster, OpenRace *races, int count, bool has_jetstream);
/* Stops telling the others that any race has lost its holder. */
void roster_forget_orphans(Roster *roster);
