/* What a ride without a window says on standard error: a line when something changes, and where
 * you are every ten seconds. */
#pragma once

#include "client/ride/ride.h"

/* All zero at the start. */
typedef struct {
    RidePhase phase;
    bool link_lost, sensors_troubled;
    SensorsState sensors_state;
    int64_t line_ms;
    int gaps, lines_heard;
    const RideView *view; /* these two are being reported */
    SensorsStatus sensors;
} Progress;

/* With a NULL `view`, only the part about the sensors. */
void progress_report(Progress *progress, const RideView *view, SensorsStatus sensors);
