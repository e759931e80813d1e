/* Every rider of a race as the client knows them, at any moment between two snapshots. It reads
 * no clock: the caller says what time it is. */
#pragma once

#include "common/event/rules.h"
#include "proto/snapshot.h"

typedef struct {
    RiderNumber number;
    const char *name; /* lives as long as the field */
    bool bot;
    double distance_m; /* from the start line over all laps; negative behind it */
    double offset_m;   /* positive to the right of the centre line */
    double speed_mps;
    double effort_wkg;
    double cadence_rpm;
    int flags; /* RIDER_* */
} FieldRider;
