#include "client/store/summary.h"

#include "common/athlete/power.h"
#include "common/base/clock.h"
#include "common/base/maths.h"
#include "common/base/memory.h"
#include "common/base/output.h"
#include "common/base/text.h"

#include <math.h>
#include <stdlib.h>

enum { SHELTERED_FROM_PCT = 10 };

const int PEAK_SPANS_S[PEAK_COUNT] = {5, 15, 30, 60, 120, 300, 600, 1200, 1800, 3600};

/* Each is a double, or a row of them. */
#define NUMBERS(member, is_chart)                                                                  \
    {                                                                                              \
#member, offsetof(RideSummary, member), sizeof(((RideSummary *)0)->member), is_chart       \
    }
static const struct {
    const char *key;
    size_t offset, size;
    bool is_chart;
} numbers[] = {
    NUMBERS(duration_s, false), NUMBERS(distance_m, false),  NUMBERS(ascent_m, false),
    NUMBERS(ftp_w, false),      NUMBERS(avg_power_w, false), NUMBERS(weighted_power_w, false),
    NUMBERS(work_kj, false),    NUMBERS(load, false),        NUMBERS(avg_heart_rate_bpm, false),
    NUMBERS(wind_s, false),     NUMBERS(zones_s, false),     NUMBERS(peaks_w, false),
    NUMBERS(bests, false),      NUMBERS(power_w, true),      NUMBERS(heart_rate_bpm, true),
    NUMBERS(elevation_m, true),
};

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

json_t *summary_to_json(const RideSummary *summary, bool with_charts)
{
    char start[CLOCK_TEXT_SIZE], path[PATH_SIZE];
    json_t *json = json_pack("{ss ss ss sb}", "title", summary->title, "start",
                             clock_format_iso(start, 1000 * summary->start_unix_s), "fit_file",
                             text_copy_clean(path, sizeof path, summary->fit_path), "from_trainer",
                             summary->from_trainer);
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        const double *values = (const double *)((const char *)summary + numbers[i].offset);
        size_t count = numbers[i].size / sizeof *values;
        if (numbers[i].is_chart && !with_charts)
            continue;
        json_t *value = count > 1 ? json_array() : output_rounded(*values, 1);
        for (size_t k = 0; count > 1 && k < count; k++)
            json_array_append_new(value, output_rounded(values[k], 1));
        json_object_set_new(json, numbers[i].key, value);
    }
    return json;
}

static const char *text_of(json_t *json, const char *key)
{
    const char *text = json_string_value(json_object_get(json, key));
    return text ? text : "";
}

void summary_from_json(json_t *json, RideSummary *out)
{
    int64_t start_ms = 0;
    clock_parse_iso(text_of(json, "start"), &start_ms, NULL);
    *out = (RideSummary){.start_unix_s = start_ms / 1000,
                         .from_trainer = json_is_true(json_object_get(json, "from_trainer"))};
    text_copy_clean(out->title, sizeof out->title, text_of(json, "title"));
    text_copy_clean(out->fit_path, sizeof out->fit_path, text_of(json, "fit_file"));
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        double *values = (double *)((char *)out + numbers[i].offset);
        size_t count = numbers[i].size / sizeof *values;
        json_t *value = json_object_get(json, numbers[i].key);
        for (size_t k = 0; k < count; k++)
            values[k] =
                clamp(json_number_value(count > 1 ? json_array_get(value, k) : value), -1e8, 1e8);
    }
}

char *summary_span_name(char out[16], int peak)
{
    int span_s = PEAK_SPANS_S[peak];
    return text_format(out, 16, "%d %s", span_s < 60 ? span_s : span_s / 60,
                       span_s < 60 ? "s" : "min");
}
