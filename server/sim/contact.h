/* Riders are solid. Each pair of close riders limits how far the two may move in a tick. The
 * limits combine by taking the least, so their order cannot matter, and boxes never overlap.
 *
 * A follower brakes to keep 0.15 m + 0.04 s of gap; the watts lost to that are reported as
 * spare. */
#pragma once

#include "server/sim/neighbours.h"

/* Closer than this across the road, one rider is behind the other. */
#define IN_LINE_M (RIDER_WIDTH_M + 0.02)
/* Riders alongside each other come no closer than this. */
#define ELBOW_ROOM_M (RIDER_WIDTH_M + 0.06)

/* Where the road funnels riders to one side. */
int8_t contact_way_to_shove(const Rider *rider);

/* In each tick, this frees each rider's `room`, and contact_find_room limits it. */
static inline void contact_clear_room(Rider *rider)
{
    const Side *sides = rider->stretch->sides;
    rider->shoves = 0;
    rider->passer_m = rider->room.passer_m;
    if (sides[0].funnel_m != sides[1].funnel_m)
        rider->shoves = contact_way_to_shove(rider);
    rider->room = ROOM_UNLIMITED;
}

void contact_find_room(const Neighbours *neighbours, Rider *riders);

/* Whether two riders with this gap are too close for either to move into the other's line. */
static inline bool contact_is_abreast(double gap_m, double rear_mps, double front_mps)
{
    double closing_mps = greater(rear_mps - front_mps, 0);
    double braking_m = greater(0.5 * closing_mps, 0.25 * closing_mps * closing_mps);
    return gap_m < 0.8 * rider_safe_gap_m(rear_mps) + braking_m;
}
