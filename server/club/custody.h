/* Races that went on elsewhere while the club's server was down. */
#pragma once

#include "common/base/shared_bytes.h"
#include "server/race/runner.h"
#include "server/records/event.h"

/* All zero on a server that runs its races itself. */
typedef struct {
    /* If the event has started and is still there, gives its id and a race that has only been told
     * who rides. From then on it reports again, from its first outcome. It takes the hold on
     * `log`, the club's copy so far or NULL, in either case. */
    bool (*adopt)(void *context, const Event *event, SharedBytes *log, RaceId *id,
                  RebuiltRace *riders);
    void *context;
} Custody;
