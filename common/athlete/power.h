/* What can be read from a ride's watts, one value a second. */
#pragma once

#include "common/athlete/body.h"

#include <stdint.h>

typedef struct {
    double mean_w; /* 0 if the ride is shorter than the span */
    int from_s;
} PowerPeak;

/* Values above POWER_MAX_W mark a second with no reading, and count as 0. */
PowerPeak power_peak(const uint16_t *watts, int count, int span_s);
/* The hour's power that the ride's best 5 and 20 minutes prove at the least. */
double power_shown_threshold_w(const uint16_t *watts, int count);
/* The steady power that would have been as hard: the fourth-power mean of 30 s means. */
double power_weighted_w(const uint16_t *watts, int count);
/* An hour at FTP is 100. */
double power_load(double weighted_w, double duration_s, double ftp_w);
