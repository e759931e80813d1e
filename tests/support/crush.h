/* Very many riders on a hard road: nobody may touch, leave the road or get stuck. */
#pragma once

#include "server/race/race.h"

typedef struct {
    int fouls;          /* as the server sees them, summed over all ticks */
    int drawn_overlaps; /* as the client places riders, summed over ten looks a second */
    int unfinished;
    double longest_halt_s;     /* below walking pace, once the grid has rolled away */
    double reversals_a_minute; /* of the median rider */
} Crush;

/* Fires the gun, and destroys the race once it is over. */
Crush crush_watch(Race *race);
/* The same road the other way. */
Course *crush_reverse(const Course *course);
