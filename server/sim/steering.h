/* Everyone's line is chosen for them: twice a second a rider weighs a few lines for the speed and
 * the shelter that each offers. The outer lane on each side is kept for those who are passing.
 *
 * It scores 11 lines, and a lane is 0.72 m. These are the flocking rules in road coordinates;
 * steering.c has the weights of each swarm state. A `normal` rider seeks a wheel, in an
 * arrowhead that narrows with the pace, `joining` a wheel further up, `escaping` open road, and
 * `yielding` a place to drift back, and `marking` one rider's wake. A leader takes the windward
 * side.
 *
 * A nudge moves a person 0.72 m and holds that line for 5 s. */
#pragma once

#include "server/sim/neighbours.h"

/* Sets `target_m` and `asks_for_room` of the rider at this rank. */
void steering_choose_line(const Neighbours *neighbours, int rank, Rider *rider, uint32_t tick);
/* Aims one line to the left (-1) or right (1), and holds it for a few seconds. */
void steering_nudge(Rider *rider, int direction, uint32_t tick);
/* The line for a rider whose power is given: they pass if it would beat those around them in the
 * open wind, and otherwise they get a wheel. */
LineChoice steering_line_for_power(const Rider *rider, const Road *road, double power_w);
