/* The workouts that come with the program. */
#pragma once

#include "common/athlete/workout.h"

int workout_library_count(void);
/* Such as "sweet-spot". */
const char *workout_library_key(int index);
/* By key or by name, in any case; -1 if there is none. */
int workout_library_find(const char *name);
Workout workout_library_build(int index);
