#include "client/store/summary.h"

#include "common/athlete/power.h"
#include "common/base/maths.h"
#include "common/base/memory.h"
#include "common/base/text.h"

#include <math.h>
#include <stdlib.h>

uint16_t *summary_watts(const JournalContents *ride)
{
    uint16_t *watts = memory_zeroed(ride->record_count, sizeof *watts);
    for (int i = 1; i < ride->record_count; i++)
        watts[i - 1] = (uint16_t)clamp_int(ride->records[i].power_w, 0, POWER_MAX_W);
    return watts;
}

static void draw_charts(const FitRecord *records, int count, RideSummary *out)
{
    for (int point = 0; point < CHART_POINTS; point++) {
        int from = point * count / CHART_POINTS;
        int to = clamp_int((point + 1) * count / CHART_POINTS, from + 1, count);
        for (int i = from; i < to; i++) {
            out->power_w[point] += greater(records[i].power_w, 0) / (to - from);
            out->heart_rate_bpm[point] =
                greater(out->heart_rate_bpm[point], records[i].heart_rate_bpm);
            out->elevation_m[point] += records[i].elevation_m / (to - from);
        }
    }
}

void summary_of(const JournalContents *ride, RideSummary *out)
{
    const FitRecord *records = ride->records + 1;
    int count = ride->record_count - 1, beats = 0;
    const Body body = {.ftp_w = ride->ftp_w};
    uint16_t *watts = summary_watts(ride);
    *out = (RideSummary){.start_unix_s = ride->start_unix_s + ride->records[0].time_s,
                         .from_trainer = ride->from_trainer,
                         .duration_s = records[count - 1].time_s - ride->records[0].time_s,
                         .distance_m = records[count - 1].distance_m - ride->records[0].distance_m,
                         .ftp_w = ride->ftp_w,
                         .weighted_power_w = power_weighted_w(watts, count)};
    text_copy(out->title, sizeof out->title, ride->title);
    for (int i = 0; i < count; i++) {
        out->ascent_m += greater(records[i].elevation_m - records[i - 1].elevation_m, 0);
        out->work_kj += watts[i] / 1000.0;
        out->zones_s[body_power_zone(&body, watts[i]) - 1]++;
        out->wind_s += records[i].speed_mps > 1 && records[i].draft_pct < SHELTERED_FROM_PCT;
        out->avg_heart_rate_bpm += greater(records[i].heart_rate_bpm, 0);
        beats += records[i].heart_rate_bpm > 0;
    }
    out->avg_heart_rate_bpm /= greater(beats, 1);
    out->avg_power_w = 1000 * out->work_kj / count;
    /* As it is stored, so that it reads the same now and in the history. */
    out->load = round(10 * power_load(out->weighted_power_w, count, ride->ftp_w)) / 10;
    for (int peak = 0; peak < PEAK_COUNT; peak++)
        out->peaks_w[peak] = power_peak(watts, count, PEAK_SPANS_S[peak]).mean_w;
    draw_charts(records, count, out);
    free(watts);
}

char *summary_span_name(char out[16], int peak)
{
    int span_s = PEAK_SPANS_S[peak];
    return text_format(out, 16, "%d %s", span_s < 60 ? span_s : span_s / 60,
                       span_s < 60 ? "s" : "min");
}
