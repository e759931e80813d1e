/* The stand-in rides for a person whose link is lost. It holds their place in the group, on no more
 * watts than they have recently ridden, and never moves up.
 *
 * The 1.5 s of silence that make a lost link are real time, so a race under a time scale waits
 * at the line until a rider who has been silent for 10 s of race time is heard or lost. */
#pragma once

#include "server/sim/bunch.h"

enum { STAND_IN_RACE_MAX_S = 30, STAND_IN_MEMORY_S = 30 };

/* All zero has seen nothing, and is not riding. */
typedef struct {
    int ticks_left; /* of this turn */
    int ticks_ridden, turns;
    bool is_counted; /* a turn that a pause swallows is none */
    double most_w;
    int seconds_seen;
    double work_j; /* at the last of them */
    float watts[STAND_IN_MEMORY_S];
} StandIn;

/* Each second that the person is on the road, with their work so far. */
void stand_in_watch(StandIn *stand_in, double work_j);
/* The median of what it remembers, in whole watts: a sprint does not move it. */
double stand_in_usual_w(const StandIn *stand_in);
void stand_in_begin(StandIn *stand_in, double ftp_w);
/* Sets the controls for one tick, while `ticks_left` is above 0. */
void stand_in_ride(StandIn *stand_in, Rider *rider, const Road *road);
