/* One message of each kind that passes between machines, for round trips, damage and fuzzing. */
#pragma once

#include "common/base/bytes.h"

typedef enum {
    SAMPLE_ORDERS,
    SAMPLE_FRAME,
    SAMPLE_JOURNAL,
    SAMPLE_ARRIVALS,
    SAMPLE_DELIVERIES,
    SAMPLE_WEB_REQUEST,
    SAMPLE_WEB_RESPONSE,
    SAMPLE_KIND_COUNT,
} SampleKind;

Buffer cluster_sample(SampleKind kind);
/* Reads any bytes as that kind, and writes what it has read to `out`. False if they are refused. */
bool cluster_sample_copy(SampleKind kind, const uint8_t *bytes, size_t size, Buffer *out);
