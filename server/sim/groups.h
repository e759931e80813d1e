/* The order of the race, and the groups that it has split into. Both go by distance raced, so a
 * lapped rider is a neighbour but not a member. */
#pragma once

#include "server/sim/rider.h"

typedef struct {
    int *order; /* riders still racing, from the front */
    int count;
} Standings;

/* Sets each rider's `standing`, and drops those no longer racing. */
void standings_update(Standings *standings, Rider *riders);
/* Sets each rider's `group`. */
void groups_update(const Standings *standings, Rider *riders);
