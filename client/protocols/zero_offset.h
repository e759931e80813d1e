/* The frequency at which a crank torque frequency meter (SRM) ticks with no load on it. The meter
 * sends samples of it while the cranks are still, and leaves it to us to subtract. All zero has
 * seen none.
 *
 * An SRM's offset is kept, and each rest renews it unless its samples differ by over 6 Hz. */
#pragma once

#include <stdbool.h>

enum { ZERO_OFFSET_SAMPLES = 4 };

typedef struct {
    double kept_hz;                      /* from earlier rests */
    int samples_hz[ZERO_OFFSET_SAMPLES]; /* the latest of this rest, newest first */
    int count;
} ZeroOffset;

void zero_offset_put(ZeroOffset *offset, int sample_hz);
/* The cranks have turned. */
void zero_offset_end_rest(ZeroOffset *offset);
/* 0 while it is unknown. */
double zero_offset_hz(const ZeroOffset *offset);
/* Whether this rest has given a full set of samples that agree. */
bool zero_offset_is_settled(const ZeroOffset *offset);
