/* The `riders` bytes of a snapshot: each listed rider as a change from the last state that this
 * connection was sent. WebSocket loses nothing, so both ends hold the same baseline without
 * acknowledgements. docs/protocol.md has the layout. */
#pragma once

#include "common/base/bytes.h"
#include "common/event/rules.h"

typedef struct {
    int32_t distance_cm;
    int32_t speed_cmps;
    int32_t offset_cm;   /* positive to the right of the centre line */
    int32_t effort_dwkg; /* tenths of a watt per kilogram */
    int32_t cadence_rpm;
    int32_t flags; /* RIDER_* */
    uint32_t tick; /* when this was true */
    RiderNumber number;
} RiderState;

/* What one connection has been told. All zero is empty, as after every `entry`. */
typedef struct {
    RiderState *states; /* by rider number */
    size_t capacity;
    RiderNumber previous; /* the last rider of the snapshot in hand */
} SnapshotBaseline;

void snapshot_baseline_free(SnapshotBaseline *baseline);
/* Call before the first rider of each snapshot, writing or reading. */
void snapshot_begin(SnapshotBaseline *baseline);
/* Riders must come in rising order of number. */
void snapshot_write(SnapshotBaseline *baseline, const RiderState *state, Buffer *out);
/* False at the end, or on bad bytes, which set in->failed. */
bool snapshot_read(SnapshotBaseline *baseline, Reader *in, uint32_t tick, RiderState *state);
