/* Who starts when, and from where. For the files of a race alone. */
#pragma once

#include "server/race/race_state.h"

/* At the gun. Riders who start together get a grid of their own. */
void gates_line_up(Race *race);
/* On every tick, before anybody moves. */
void gates_open(Race *race);
/* For somebody who has joined after the gun. */
void gates_admit_late(Race *race, int index);
