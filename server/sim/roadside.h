/* Stopped riders who stayed solid could wall off the road for good. So whoever stands still, or
 * is told to pull over, stops being solid and drifts to the verge. They ride on there, with no
 * shelter, and come back where there is room.
 *
 * That takes 2 s of standing still, 12 s in a queue, or 3 s with no link. */
#pragma once

#include "server/sim/rider.h"

#define ROADSIDE_STILL_MPS 0.2

/* Whether roadside_watch has anything to do. */
static inline bool roadside_may_call(const Rider *rider)
{
    return rider->speed_mps < ROADSIDE_STILL_MPS || rider->still_ticks || rider->controls.pull_over;
}

/* In each tick, the first for a solid rider, and then the second for one who is not. */
void roadside_watch(Rider *rider);
void roadside_ride(Rider *riders, int count, int index, const Road *road, uint32_t tick);
/* Whether a rider who is not solid could become so where they are. */
bool roadside_has_room(const Rider *rider, const Rider *riders, int count, const Road *road);
