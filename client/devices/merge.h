/* Turns packets that come when they like, each with some of the values, into one reading of now.
 * It reads no clock and knows no protocol. */
#pragma once

#include "client/protocols/reading.h"

/* Outlasts one missed packet at the usual 1 Hz, and still gives 0 W within 3 s. */
enum { MERGE_EXPIRY_MS = 2500 };

typedef enum { METRIC_POWER, METRIC_CADENCE, METRIC_HEART_RATE, METRIC_SPEED, METRIC_COUNT } Metric;

/* The latest values of one source. All zero is empty. */
typedef struct {
    double values[METRIC_COUNT];
    int64_t expires_ms[METRIC_COUNT];
} Merge;

/* A value that no rider can produce is dropped: false, and the one before is not prolonged. */
bool merge_put(Merge *merge, Metric metric, double value, int64_t now_ms);
SensorReading merge_read(const Merge *merge, int64_t now_ms);
/* Fills what `reading` lacks from a source of lower rank. Measured watts displace bridged ones,
 * and those an estimate. */
void merge_fill(SensorReading *reading, const SensorReading *fallback);
