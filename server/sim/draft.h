/* Shelter: how much of their drag riders save in the wakes of others.
 *
 * A rider ahead at a wheel gap d, and y from the line of the apparent wind, offers
 *   s = 0.37 exp(−d/10) exp(−(y / (0.4 + 0.05 d))²).
 * Over the best six offers, the drag factor is f = ∏ (1 − 0.65^j s_j), and at least 0.30. A close
 * follower takes up to 3% off as well. */
#pragma once

#include "server/sim/neighbours.h"

/* The wakes of the riders ahead, where they pass the one behind. An odd count is followed by a wake
 * with no shelter. */
typedef struct {
    int count;
    double offset_m[NEARBY_MAX], widths_per_m[NEARBY_MAX];
    double shelter[NEARBY_MAX]; /* at its middle */
} Wakes;

/* How far a wake drifts to the right for each metre behind its rider. */
static inline double draft_wake_slope(const Rider *rider)
{
    double air_mps = greater(rider->speed_mps + rider->stretch->headwind_mps, 1);
    return clamp(rider->stretch->crosswind_mps / air_mps, -1, 1);
}

void draft_find_wakes(const Nearby *ahead, double wake_slope, Wakes *wakes);
/* Drag as a share of riding alone, for a rider at `offset_m` in these wakes. */
double draft_factor(const Wakes *wakes, double offset_m);
/* Sets the drag factor of the rider at this rank. */
void draft_update(const Neighbours *neighbours, int rank, Rider *rider);
