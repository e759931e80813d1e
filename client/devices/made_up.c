/* Made-up and replayed readings. */
#include "client/devices/made_up.h"

#include "client/devices/merge.h"
#include "common/base/maths.h"

#include <math.h>

SensorReading made_up_steady(double power_w, double ftp_w, double race_time_s)
{
    /* 82 rpm when cruising, 90 at threshold and 110 in a sprint, never quite constant. */
    double cadence_rpm = lesser(62 + 28 * sqrt(power_w / ftp_w), 125);
    double sway_rpm = sin(race_time_s * 0.31) + 0.6 * sin(race_time_s * 0.83);
    return (SensorReading){
        .power_w = power_w,
        .cadence_rpm = power_w > 0 ? round(cadence_rpm + sway_rpm) : 0,
        .has_power = true,
        .has_cadence = true,
    };
}

SensorReading made_up_replay(const Activity *activity, double race_time_s)
{
    int now_s = race_time_s > 0 ? (int)fmod(race_time_s, activity->count) : 0;
    Merge merge = {0};
    for (int at_s = clamp_int(now_s - MERGE_EXPIRY_MS / 1000, 0, now_s); at_s <= now_s; at_s++) {
        const ActivitySample *sample = &activity->samples[at_s];
        merge_put(&merge, METRIC_POWER, sample->power_w, at_s * 1000);
        merge_put(&merge, METRIC_CADENCE, sample->cadence_rpm, at_s * 1000);
        merge_put(&merge, METRIC_HEART_RATE, sample->heart_rate_bpm, at_s * 1000);
    }
    return merge_read(&merge, now_s * 1000);
}
