/* The climate index of Ding et al. 2020, and how much it weighs on a rider.
 *
 * With temperature T in °C, relative humidity H in %, and V the speed of the wind plus the
 * rider:
 *
 * index = 45.6026 − 2.3107 T − 0.3683 H + 9.7092 V + 0.05492 T² + 0.00121 H² + 0.66329 V² +
 * 0.0128968 T H − 0.300928 T V − 0.05952 H V */
#pragma once

#include "server/sim/air.h"

/* Under 24 is best, 27 to 30 is a strain, and above that is very poor. */
double climate_index(double temperature_c, double humidity_pct, double air_mps);
/* From 0, in any climate that suits a rider, to 1 in a very poor one. */
double climate_strain(const Air *air, double speed_mps);
