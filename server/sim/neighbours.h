/* Who is near whom. Solid riders are kept sorted by their place in the lap, so lapped riders are
 * neighbours too, and each is linked to the next one ahead in its own strip of road and in the
 * strip on either side. Order barely changes in a tick, so a rebuild takes linear time. */
#pragma once

#include "server/sim/rider.h"

/* Nobody further away matters. Under half of the shortest lap. */
#define SIGHT_M 45.0

enum { STRIP_LEFT, STRIP_OWN, STRIP_RIGHT, STRIP_LINKS };

/* A copy of a rider's place as the tick began. */
typedef struct {
    double lap_m, offset_m, speed_mps;
    /* The inside of a bend is shorter than the centre line, so a bike there spans more of it. */
    double extra_length_m;
    double bend_per_m;
    int rider;
    int ahead[STRIP_LINKS]; /* ranks, or -1 */
    /* So that most ticks need not fetch the rider. */
    bool has_new_aim, insists_on_passing, presses;
} Spot;

typedef struct {
    Spot *spots; /* by rank: from the start of the lap to its end */
    int count;
    double lap_m, strips_per_m;
    bool loop;
} Neighbours;

enum { NEARBY_MAX = 32 };

/* The riders on one side of somebody, nearest first. It is in columns, to be worked through in
 * pairs, and ends with nobody at a gap of FAR_M. */
typedef struct {
    int count;
    double gap_m[NEARBY_MAX + 1]; /* wheel to wheel; negative when alongside */
    double offset_m[NEARBY_MAX + 1];
    const Spot *spots[NEARBY_MAX];
} Nearby;

Neighbours neighbours_create(const Road *road, int capacity);
void neighbours_free(Neighbours *neighbours);
/* Newcomers are looked for among the `count` riders that `members` lists; with NULL, among the
 * first `count`. */
void neighbours_rebuild(Neighbours *neighbours, Rider *riders, const int *members, int count);

/* At most `max` riders within a gap of `range_m`. */
void neighbours_ahead(const Neighbours *neighbours, int rank, double range_m, int max, Nearby *out);
void neighbours_behind(const Neighbours *neighbours, int rank, double range_m, int max,
                       Nearby *out);

double neighbours_extra_length_m(const Rider *rider);
