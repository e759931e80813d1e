/* How a field that starts together is got onto the road: by pens, and where one grid cannot hold
 * it, in waves. Each wave has a short grid and its own clock. */
#pragma once

#include "server/club/control.h"

enum { PEN_INTERVAL_S = 60, WAVE_ROWS = 50 };

/* Sets each gate's start, from categories, teams and ratings. `ride_s` is how long a slow rider
 * takes. Returns whether there are waves.
 *
 * There are none where the format needs the whole field on the road at once, or where they would
 * take over START_GAP_MAX_S. race_grid_size says what the race does then. */
bool waves_plan(Starter *list, int count, const Setup *setup, const Course *course, double ride_s);
