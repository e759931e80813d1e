/* Moist air in the standard atmosphere. */
#include "server/sim/air.h"

#include "common/base/maths.h"

#include <math.h>

double air_density_kgm3(double temperature_c, double humidity_pct, double elevation_m)
{
    const double dry_air_j_per_kg_k = 287.05, vapour_j_per_kg_k = 461.495;
    double pressure_pa = 101325 * pow(1 - 2.25577e-5 * elevation_m, 5.25588);
    double vapour_pa =
        humidity_pct / 100 * 611 * pow(10, 7.5 * temperature_c / (237.3 + temperature_c));
    return ((pressure_pa - vapour_pa) / dry_air_j_per_kg_k + vapour_pa / vapour_j_per_kg_k) /
           (temperature_c + 273.15);
}

Air air_over_course(const Weather *weather, const Course *course)
{
    double sum_m = 0;
    for (int i = 0; i < course->sample_count; i++)
        sum_m += course->samples[i].elevation_m;
    double wind_mps = course->indoor ? 0 : weather->wind_mps;
    double from_rad = weather->wind_from_deg * PI / 180;
    return (Air){
        .density_kgm3 = air_density_kgm3(weather->temperature_c, weather->humidity_pct,
                                         sum_m / course->sample_count),
        .wind_east_mps = -wind_mps * sin(from_rad),
        .wind_north_mps = -wind_mps * cos(from_rad),
        .temperature_c = weather->temperature_c,
        .humidity_pct = weather->humidity_pct,
        .is_raining = weather->sky == SKY_RAIN && !course->indoor,
    };
}
