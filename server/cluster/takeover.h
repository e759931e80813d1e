/* A race brought back from its tapes, as far as its journal goes: from its newest saved state, or
 * from its opening if it has none. */
#pragma once

#include "server/cluster/race_journal.h"
#include "server/cluster/tape.h"

enum { STATES_KEPT = 2 }; /* as the newest may be half written */

typedef struct {
    RebuiltRace race;
    int64_t countdown_ms; /* as it was opened */
    JournalMark mark;
    Tape journal; /* read to its end */
} Takeover;

/* The entry of a state's tape. The state is as of this mark. */
void takeover_write_state(Buffer *entry, JournalMark mark, const Buffer *state);
/* `states` are their versions, newest first, and 0 for none. ERR_BUSY if NATS did not answer. */
bool takeover_load(Broker *broker, RaceId race, const uint64_t states[STATES_KEPT], Takeover *out,
                   Error *err);
