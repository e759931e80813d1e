/* The published polynomial was fitted to poultry houses: warm, with little wind. Three clamps keep
 * its arguments where it behaves, so that heat never helps and cold is never a strain. */
#include "server/sim/climate.h"

#include "common/base/maths.h"

#include <math.h>

static const double AIR_MAX_MPS = 1.5, HUMIDITY_MIN_PCT = 35;
static const double STRAIN_FROM = 27, STRAIN_FULL = 30;

double climate_index(double temperature_c, double humidity_pct, double air_mps)
{
    double v = lesser(air_mps, AIR_MAX_MPS), h = greater(humidity_pct, HUMIDITY_MIN_PCT);
    double lowest_at_c = (2.3107 - 0.0128968 * h + 0.300928 * v) / 0.10984;
    double t = greater(temperature_c, lowest_at_c);
    return 45.6026 - 2.3107 * t - 0.3683 * h + 9.7092 * v + 0.05492 * t * t + 0.00121 * h * h +
           0.66329 * v * v + 0.0128968 * t * h - 0.300928 * t * v - 0.05952 * h * v;
}

double climate_strain(const Air *air, double speed_mps)
{
    double wind_mps =
        sqrt(air->wind_east_mps * air->wind_east_mps + air->wind_north_mps * air->wind_north_mps);
    double index = climate_index(air->temperature_c, air->humidity_pct, wind_mps + speed_mps);
    return clamp((index - STRAIN_FROM) / (STRAIN_FULL - STRAIN_FROM), 0, 1);
}
