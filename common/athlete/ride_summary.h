/* What a ride added up to. Its JSON is what a client's history and a member's account hold. */
#pragma once

#include "common/athlete/body.h"
#include "common/base/file.h"

#include <jansson.h>

enum { RIDE_TITLE_SIZE = 256, PEAK_COUNT = 10, CHART_POINTS = 200 };

/* Of a ride that an account keeps. An hour's FIT file has about 100 kB. */
enum { RIDE_FIT_MAX_BYTES = 5 * 1000 * 1000, RIDE_SUMMARY_MAX_BYTES = 32 * 1000 };
enum { SUMMARIES_ASKED_MAX = 50 }; /* in one request */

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

json_t *summary_to_json(const RideSummary *summary, bool with_charts);
/* Takes what it can, and cleans it. */
void summary_from_json(json_t *json, RideSummary *out);
/* As it crosses the wire: with the charts, and with no path. Release with free(). */
char *summary_encode(const RideSummary *summary);
/* Refuses what summary_from_json would mend. Only the start and the duration must be there. Unknown
 * keys are dropped, and so is the path. */
bool summary_decode(const char *text, RideSummary *out, Error *err);
bool ride_check_fit_size(size_t size, Error *err);
