/* Stopped riders who stayed solid could wall off the road for good. So whoever stands still, or
 * is told to pull over, stops being solid and drifts to the verge. They ride on there, with no
 * shelter, and come back where there is room.
 *
 * That takes 2 s of standing still, 12 s in a queue, or 3 s with no link. */
#pragma once

#include "server/sim/rider.h"

void roadside_update(Rider *riders, int count, const Road *road, uint32_t tick);
/* Whether a rider who is not solid could become so where they are. */
bool roadside_has_room(const Rider *rider, const Rider *riders, int count, const Road *road);
