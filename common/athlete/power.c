#include "common/athlete/power.h"

#include "common/athlete/body.h"
#include "common/base/maths.h"

static int reading_w(uint16_t watts)
{
    return watts <= POWER_MAX_W ? watts : 0;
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
