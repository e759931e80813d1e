/* The lines across the road at which riders are timed, before the finish. */
#pragma once

#include "common/base/bytes.h"

enum { SPLITS_MAX = 9, PRIMES_MAX = 20, LINES_MAX = SPLITS_MAX + PRIMES_MAX };

/* These values are on the wire, stored and in race logs. Sprints and summits are primes. */
typedef enum { LINE_SPLIT, LINE_SPRINT, LINE_SUMMIT, LINE_KIND_COUNT } LineKind;

typedef struct {
    LineKind kind;
    double distance_m; /* over all laps */
} TimingLine;

typedef struct {
    TimingLine items[LINES_MAX]; /* by distance */
    int count;
} TimingLines;

void lines_write(Buffer *out, const TimingLines *lines);
/* Bad bytes set in->failed. */
TimingLines lines_read(Reader *in);
