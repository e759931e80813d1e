#include "common/athlete/power.h"

#include "common/base/maths.h"

#include <math.h>

int trace_mark(uint16_t second)
{
    if (second < TRACE_WATTS_IN_GAP)
        return 0;
    return second == TRACE_SENSOR_SILENT ? TRACE_SENSOR_SILENT : TRACE_LINK_LOST;
}

int trace_watts(uint16_t second)
{
    int power_w = second % TRACE_WATTS_IN_GAP;
    return power_w <= POWER_MAX_W ? power_w : -1;
}

static int reading_w(uint16_t second)
{
    return clamp_int(trace_watts(second), 0, POWER_MAX_W);
}

PowerPeak power_peak(const uint16_t *watts, int count, int span_s)
{
    int64_t sum_j = 0, best_j = 0;
    int best_from_s = 0;
    for (int i = 0; i < count; i++) {
        sum_j += reading_w(watts[i]) - (i >= span_s ? reading_w(watts[i - span_s]) : 0);
        if (i + 1 >= span_s && sum_j > best_j) {
            best_j = sum_j;
            best_from_s = i + 1 - span_s;
        }
    }
    return (PowerPeak){(double)best_j / span_s, best_from_s};
}

double power_shown_threshold_w(const uint16_t *watts, int count)
{
    return greater(0.8 * power_peak(watts, count, 300).mean_w,
                   0.95 * power_peak(watts, count, 1200).mean_w);
}

double power_weighted_w(const uint16_t *watts, int count)
{
    int span_s = (int)lesser(30, count), windows = count - span_s + 1;
    double sum_j = 0, fourths = 0;
    for (int i = 0; i < count; i++) {
        sum_j += reading_w(watts[i]) - (i >= span_s ? reading_w(watts[i - span_s]) : 0);
        fourths += i + 1 >= span_s ? pow(sum_j / span_s, 4) : 0;
    }
    return pow(fourths / windows, 0.25);
}

double power_load(double weighted_w, double duration_s, double ftp_w)
{
    return 100 * duration_s / 3600 * pow(weighted_w / ftp_w, 2);
}
