/* Plausibility, expiry and rank of measured values. */
#include "client/devices/merge.h"

#include "common/athlete/body.h"
#include "common/base/maths.h"

static const struct {
    double low, high;
} plausible[QUANTITY_COUNT] = {
    [QUANTITY_POWER] = {-POWER_MAX_W, POWER_MAX_W}, /* back-pedalling reads negative */
    [QUANTITY_CADENCE] = {0, 250},
    [QUANTITY_HEART_RATE] = {1, 250}, /* 0 and 255 mean that there is no strap */
    [QUANTITY_SPEED] = {0, 130},
};

bool merge_put(Merge *merge, Quantity quantity, double value, int64_t now_ms)
{
    if (!(value >= plausible[quantity].low && value <= plausible[quantity].high))
        return false;
    merge->values[quantity] = greater(value, 0);
    merge->expires_ms[quantity] = now_ms + MERGE_EXPIRY_MS;
    return true;
}

static bool fresh(const Merge *merge, Quantity quantity, int64_t now_ms, double *out)
{
    if (now_ms >= merge->expires_ms[quantity])
        return false;
    *out = merge->values[quantity];
    return true;
}

SensorReading merge_read(const Merge *merge, int64_t now_ms)
{
    SensorReading reading = {0};
    reading.has_power = fresh(merge, QUANTITY_POWER, now_ms, &reading.power_w);
    reading.has_cadence = fresh(merge, QUANTITY_CADENCE, now_ms, &reading.cadence_rpm);
    reading.has_heart_rate = fresh(merge, QUANTITY_HEART_RATE, now_ms, &reading.heart_rate_bpm);
    reading.has_speed = fresh(merge, QUANTITY_SPEED, now_ms, &reading.speed_kmh);
    return reading;
}

static int power_rank(const SensorReading *reading)
{
    return !reading->has_power ? 0 : reading->estimated ? 1 : reading->bridged ? 2 : 3;
}

void merge_fill(SensorReading *reading, const SensorReading *fallback)
{
    if (power_rank(fallback) > power_rank(reading)) {
        reading->has_power = true;
        reading->power_w = fallback->power_w;
        reading->estimated = fallback->estimated;
        reading->bridged = fallback->bridged;
    }
    if (!reading->has_speed) {
        reading->has_speed = fallback->has_speed;
        reading->speed_kmh = fallback->speed_kmh;
    }
    if (!reading->has_cadence) {
        reading->has_cadence = fallback->has_cadence;
        reading->cadence_rpm = fallback->cadence_rpm;
    }
    if (!reading->has_heart_rate) {
        reading->has_heart_rate = fallback->has_heart_rate;
        reading->heart_rate_bpm = fallback->heart_rate_bpm;
    }
}
