/* What can be read from a ride's watts, one value a second. */
#pragma once

#include "common/athlete/body.h"

#include <stdint.h>

/* These values are stored. Two replace the watts of a second that has none. The third is added to
 * the watts that were credited while the link was lost. */
enum { TRACE_SENSOR_SILENT = 0xFFFE, TRACE_LINK_LOST = 0xFFFF, TRACE_WATTS_IN_GAP = 0x8000 };

/* What was amiss in a second: TRACE_SENSOR_SILENT, TRACE_LINK_LOST or 0. */
int trace_mark(uint16_t second);
/* -1 if it has none. */
int trace_watts(uint16_t second);

typedef struct {
    double mean_w; /* 0 if the ride is shorter than the span */
    int from_s;
} PowerPeak;

/* A second with no watts counts as 0. */
PowerPeak power_peak(const uint16_t *watts, int count, int span_s);
/* The lowest one-hour power that the ride's best 5 and 20 minutes imply. */
double power_shown_threshold_w(const uint16_t *watts, int count);
/* The steady power that would have been as hard: the fourth-power mean of 30 s means. */
double power_weighted_w(const uint16_t *watts, int count);
/* An hour at FTP is 100. */
double power_load(double weighted_w, double duration_s, double ftp_w);
