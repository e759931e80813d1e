/* What a ride added up to. */
#pragma once

#include "client/store/journal.h"
#include "common/athlete/body.h"

#include <jansson.h>

enum { PEAK_COUNT = 10, CHART_POINTS = 200 };

extern const int PEAK_SPANS_S[PEAK_COUNT];

typedef struct {
    char title[RIDE_TITLE_SIZE], fit_path[PATH_SIZE];
    int64_t start_unix_s;
    bool from_trainer;
    double duration_s, distance_m, ascent_m; /* without pauses */
    double ftp_w, avg_power_w, weighted_power_w, work_kj, load;
    double avg_heart_rate_bpm; /* 0 without a pulse */
    double wind_s;             /* moving, with next to no shelter */
    double zones_s[POWER_ZONE_COUNT];
    double peaks_w[PEAK_COUNT]; /* 0 for a span that the ride did not last */
    double bests[PEAK_COUNT];   /* 1 where that peak beat every earlier ride's */
    double power_w[CHART_POINTS], heart_rate_bpm[CHART_POINTS], elevation_m[CHART_POINTS];
} RideSummary;

/* The ride needs at least two records. Leaves the path and the bests empty. */
void summary_of(const JournalContents *ride, RideSummary *out);
/* The watts of every record but the first, which covers no time. Release with free(). */
uint16_t *summary_watts(const JournalContents *ride);
json_t *summary_to_json(const RideSummary *summary, bool with_charts);
void summary_from_json(json_t *json, RideSummary *out);
/* "5 s", "20 min". Returns `out`. */
char *summary_span_name(char out[16], int peak);
