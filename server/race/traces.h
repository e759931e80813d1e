/* Each person's watts by the second, for the jury. */
#pragma once

#include "server/race/race.h"

typedef struct {
    Buffer watts;      /* a uint16_t for each second from the rider's start */
    uint32_t end_tick; /* of the last of them */
    int settlements;   /* that they take account of; under number 0, the whole race's */
} WattsSoFar;

/* An array by rider number, with room for all who can join. */
WattsSoFar *traces_create(const Race *race);
void traces_destroy(WattsSoFar *traces, const Race *race);
/* Call after every race_step that moved race_tick on. */
void traces_extend(WattsSoFar *traces, const Race *race);
