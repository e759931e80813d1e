/* Fixed power that cannot grind a rider to a halt. A trainer answers falling cadence with more
 * force, so the target is eased when the legs slow, and ramps back once they turn again. It reads
 * no clock. All zero is eased, as a start from rest should be.
 *
 * Below 50 rpm it eases to 40%, and at most 100 W; from 65 rpm it ramps back over 6 s. */
#pragma once

#include "client/protocols/reading.h"

enum { ERG_STALL_RPM = 50, ERG_RECOVERED_RPM = 65, ERG_RAMP_MS = 6000 };

typedef struct {
    double ramp; /* 0 is fully eased, and 1 the whole target */
    bool running;
    int64_t updated_ms;
} Erg;

/* The watts to ask for now. Call several times a second, with 0 while there is no target. */
double erg_step(Erg *erg, double target_w, const SensorReading *reading, int64_t now_ms);
