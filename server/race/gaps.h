/* Each rider's gap to the leader of their category, for those who follow a race on the web. */
#pragma once

#include "server/race/race.h"

/* Call after every race_step that moved race_tick on. */
void gaps_extend(Passings *passings, const Race *race);
/* Sets `gap_s` in the views of all riders, number 1 first. */
void gaps_measure(const Passings *passings, const Race *race, RiderView *riders);
