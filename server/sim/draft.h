/* Shelter: how much of their drag riders save in the wakes of others. */
#pragma once

#include "server/sim/neighbours.h"

#define DRAFT_RANGE_M 25.0

/* How far a wake drifts to the right for each metre behind its rider. */
double draft_wake_slope(const Rider *rider);
/* Drag as a share of riding alone, for a rider at `offset_m` behind these riders. */
double draft_factor(const Nearby *ahead, int count, double offset_m, double wake_slope);
/* Sets the drag factor of the rider at this rank. */
void draft_update(const Neighbours *neighbours, int rank, Rider *rider);
