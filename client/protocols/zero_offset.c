/* Samples that waver come from a foot on the pedal, and would shift every watt after them. */
#include "client/protocols/zero_offset.h"

#include <stdlib.h>
#include <string.h>

enum { WAVER_MAX_HZ = 6 };

/* 0 if there are no samples, or they waver. */
static double steady_hz(const ZeroOffset *offset)
{
    double mean_hz = 0;
    for (int i = 0; i < offset->count; i++) {
        if (abs(offset->samples_hz[i] - offset->samples_hz[0]) > WAVER_MAX_HZ)
            return 0;
        mean_hz += (double)offset->samples_hz[i] / offset->count;
    }
    return mean_hz;
}

void zero_offset_put(ZeroOffset *offset, int sample_hz)
{
    memmove(offset->samples_hz + 1, offset->samples_hz,
            (ZERO_OFFSET_SAMPLES - 1) * sizeof *offset->samples_hz);
    offset->samples_hz[0] = sample_hz;
    offset->count += offset->count < ZERO_OFFSET_SAMPLES;
}

void zero_offset_end_rest(ZeroOffset *offset)
{
    *offset = (ZeroOffset){.kept_hz = zero_offset_hz(offset)};
}

double zero_offset_hz(const ZeroOffset *offset)
{
    double fresh_hz = steady_hz(offset);
    return fresh_hz > 0 ? fresh_hz : offset->kept_hz;
}

bool zero_offset_is_settled(const ZeroOffset *offset)
{
    return offset->count == ZERO_OFFSET_SAMPLES && steady_hz(offset) > 0;
}
