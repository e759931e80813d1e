/* Shelter: how much of their drag riders save in the wakes of others. */
#pragma once

#include "server/sim/neighbours.h"

/* A wake, where it passes the rider behind. */
typedef struct {
    double offset_m, widths_per_m;
    double shelter; /* at its middle */
} Wake;

/* How far a wake drifts to the right for each metre behind its rider. */
double draft_wake_slope(const Rider *rider);
/* The wake of each of these riders. */
void draft_find_wakes(const Nearby *ahead, int count, double wake_slope, Wake *wakes);
/* Drag as a share of riding alone, for a rider at `offset_m` in these wakes. */
double draft_factor(const Wake *wakes, int count, double offset_m);
/* Sets the drag factor of the rider at this rank. */
void draft_update(const Neighbours *neighbours, int rank, Rider *rider);
