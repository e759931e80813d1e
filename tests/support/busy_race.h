/* A short race of any format in which everything happens: bots, teams and pens; people who stall,
 * lose their links, change their minds, come late and leave; and a pause. It is ridden and logged
 * as the runner would, in turns whose inputs follow from their number alone. */
#pragma once

#include "server/race/race_log.h"

enum { BUSY_RIDERS = 18 };

/* With nobody in it, and nothing logged. The seed also decides whether it has pens. */
RebuiltRace busy_race_create(RaceFormat format, uint64_t seed, int capacity);
/* Turns count from 0. One gives its inputs, then rides a tick if the race is on, and appends what
 * that logs. */
void busy_race_turn(RebuiltRace *race, int turn, Buffer *log);
