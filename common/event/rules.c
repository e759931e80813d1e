#include "common/event/rules.h"

#include <stddef.h>

const char *const SKY_NAMES[SKY_COUNT + 1] = {"clear", "cloudy", "rain", "fog", NULL};

const char *const CATEGORY_NAMES[CATEGORY_COUNT + 1] = {"A", "B", "C", "D", NULL};

const char *category_name(int category)
{
    return category >= 1 && category <= CATEGORY_COUNT ? CATEGORY_NAMES[category - 1] : "";
}

bool weather_check(const Weather *weather, Error *err)
{
    /* Written so that NaN fails each test. */
    if (!(weather->temperature_c >= TEMPERATURE_MIN_C &&
          weather->temperature_c <= TEMPERATURE_MAX_C))
        return error_set(err, ERR_RANGE, "temperature must be from %d to %d °C", TEMPERATURE_MIN_C,
                         TEMPERATURE_MAX_C);
    if (!(weather->humidity_pct >= 0 && weather->humidity_pct <= 100))
        return error_set(err, ERR_RANGE, "humidity must be from 0 to 100%%");
    if (!(weather->wind_mps >= 0 && weather->wind_mps <= WIND_MAX_MPS))
        return error_set(err, ERR_RANGE, "wind must be from 0 to %d m/s", WIND_MAX_MPS);
    if (!(weather->wind_from_deg >= 0 && weather->wind_from_deg <= 360))
        return error_set(err, ERR_RANGE, "wind direction must be from 0 to 360 degrees");
    if ((unsigned)weather->sky >= SKY_COUNT)
        return error_set(err, ERR_RANGE, "the sky must be clear, cloudy, rain or fog");
    if (weather->hour != 0 && !(weather->hour >= HOUR_EARLIEST && weather->hour <= HOUR_LATEST))
        return error_set(err, ERR_RANGE, "the hour must be from %d to %d", HOUR_EARLIEST,
                         HOUR_LATEST);
    return true;
}
