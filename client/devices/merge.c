/* Plausibility, expiry and rank of measured values. */
#include "client/devices/merge.h"

#include "common/athlete/body.h"
#include "common/base/maths.h"

static const struct {
    double low, high;
} plausible[METRIC_COUNT] = {
    [METRIC_POWER] = {-POWER_MAX_W, POWER_MAX_W}, /* back-pedalling reads negative */
    [METRIC_CADENCE] = {0, 250},
    [METRIC_HEART_RATE] = {1, 250}, /* 0 and 255 mean that there is no strap */
    [METRIC_SPEED] = {0, 130},
};

bool merge_put(Merge *merge, Metric metric, double value, int64_t now_ms)
{
    if (!(value >= plausible[metric].low && value <= plausible[metric].high))
        return false;
    merge->values[metric] = greater(value, 0);
    merge->expires_ms[metric] = now_ms + MERGE_EXPIRY_MS;
    return true;
}

static bool fresh(const Merge *merge, Metric metric, int64_t now_ms, double *out)
{
    if (now_ms >= merge->expires_ms[metric])
        return false;
    *out = merge->values[metric];
    return true;
}

SensorReading merge_read(const Merge *merge, int64_t now_ms)
{
    SensorReading reading = {0};
    reading.has_power = fresh(merge, METRIC_POWER, now_ms, &reading.power_w);
    reading.has_cadence = fresh(merge, METRIC_CADENCE, now_ms, &reading.cadence_rpm);
    reading.has_heart_rate = fresh(merge, METRIC_HEART_RATE, now_ms, &reading.heart_rate_bpm);
    reading.has_speed = fresh(merge, METRIC_SPEED, now_ms, &reading.speed_kmh);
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
