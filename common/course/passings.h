/* When the riders of a race passed each point of the road, which is what a gap is measured from.
 * Old moments are thinned, so that hours take a few hundred of them: those around a gap of 1:04 are
 * at most 2 s apart, and those around one of 16:00 at most 30 s. It reads no clock. */
#pragma once

#include "common/base/bytes.h"

typedef struct {
    double time_s;
    int rider_count;
    float *distances_m; /* rider number 1 first; NAN where it is not known */
} Moment;

/* All zero is empty. */
typedef struct {
    Moment *moments; /* oldest first */
    size_t count, capacity;
} Passings;

/* Where the rider is now, or where and when they finished. */
typedef struct {
    int number;
    double time_s, distance_m, speed_mps;
} Whereabouts;

void passings_free(Passings *passings);
/* Replaces what `copy` holds. */
void passings_copy(Passings *copy, const Passings *passings);
/* In any order of time. Returns the moment's distances, all NAN, to fill in before the next
 * call. */
float *passings_add(Passings *passings, double time_s, int rider_count);
void passings_forget_after(Passings *passings, double time_s);
/* How far apart two moments may be when the later one is this old. */
double passings_spacing_s(double age_s);

/* As the `past` of a snapshot; paceline.proto has the layout. Every distance must be known. A
 * large field gets fewer
 * moments. */
void passings_write(const Passings *passings, Buffer *out);
/* Adds the moments that fill a hole in what is known. Bad bytes set in->failed. */
void passings_read(Passings *passings, Reader *in);

/* When the rider passed a point behind them. Road that they covered before the first moment that
 * knows them is taken at `speed_mps`. */
double passings_time_s(const Passings *passings, Whereabouts rider, double point_m,
                       double speed_mps);
/* How long before `behind` got to where they are `ahead` had passed that point. */
double passings_gap_s(const Passings *passings, Whereabouts ahead, Whereabouts behind);
