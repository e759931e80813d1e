/* The weather as physics needs it. This is the one part of the simulation that uses libm, so it
 * runs before a race, and the race log keeps what it gave. */
#pragma once

#include "common/course/course.h"
#include "common/event/rules.h"

typedef struct {
    double density_kgm3;
    double wind_east_mps, wind_north_mps; /* where it blows to */
    double temperature_c, humidity_pct;
    bool is_raining;
} Air;

double air_density_kgm3(double temperature_c, double humidity_pct, double elevation_m);
/* At the course's mean elevation, and calm and dry indoors. */
Air air_over_course(const Weather *weather, const Course *course);
