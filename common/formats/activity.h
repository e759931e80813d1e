/* A recorded ride, read from a FIT file as one sample a second. */
#pragma once

#include "common/base/error.h"

#include <stddef.h>

enum {
    ACTIVITY_ABSENT = -1,
    ACTIVITY_FILE_MAX_BYTES = 100 * 1000 * 1000,
    ACTIVITY_MAX_S = 7 * 24 * 3600,
    ACTIVITY_HOLD_MAX_S = 10,
};

typedef struct {
    int power_w;                     /* 0 where the file has none */
    int cadence_rpm, heart_rate_bpm; /* ACTIVITY_ABSENT where the file has none */
} ActivitySample;

/* A record holds until the next, if that comes within ACTIVITY_HOLD_MAX_S. A longer gap is a
 * pause, and is left out. */
typedef struct {
    ActivitySample *samples;
    int count; /* at least 1 */
} Activity;

/* NULL on failure, with the file in the message. A file with no power in it is refused. */
Activity *activity_load(const char *path, Error *err);
Activity *activity_decode(const void *data, size_t size, Error *err);
void activity_destroy(Activity *activity);
