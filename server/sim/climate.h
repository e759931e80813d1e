/* The climate index of Ding et al. 2020, and how much it weighs on a rider. */
#pragma once

#include "server/sim/air.h"

/* Under 24 is best, 27 to 30 is a strain, and above that is very poor. */
double climate_index(double temperature_c, double humidity_pct, double air_mps);
/* From 0, in any climate that suits a rider, to 1 in a very poor one. */
double climate_strain(const Air *air, double speed_mps);
