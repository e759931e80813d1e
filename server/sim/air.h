/* The weather as physics needs it. This is the one part of the simulation that uses libm, so it
 * runs before a race, and the race log keeps what it gave. */
#pragma once

#include "common/course/course.h"
#include "common/event/rules.h"

typedef struct {
    double density_kgm3;
    double wind_east_mps, wind_north_mps; /* where it blows to */
    double heat;                          /* the climate's toll on a rider, from 0 to 1 */
    double rain;                          /* from 0 to 1; a wet road has less grip */
} Air;

double air_density_kgm3(double temperature_c, double humidity_pct, double elevation_m);
/* The comfort index of Ding et al. 2020, repaired: under 24 is optimal, and over 30 very poor. */
double air_climate_index(double temperature_c, double humidity_pct);
/* At the course's mean elevation, and calm indoors. */
Air air_over_course(const Weather *weather, const Course *course);
