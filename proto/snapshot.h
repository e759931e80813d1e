/* The `riders` bytes of a snapshot: each listed rider as a change from the last state that this
 * connection was sent. WebSocket loses nothing, so both ends hold the same baseline without
 * acknowledgements. docs/protocol.md has the layout. */
#pragma once

#include "common/base/bytes.h"
#include "common/event/rules.h"

#include <string.h>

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
/* Call before the first rider of each snapshot. */
void snapshot_begin(SnapshotBaseline *baseline);
/* False at the end, or on bad bytes, which set in->failed. */
bool snapshot_read(SnapshotBaseline *baseline, Reader *in, uint32_t tick, RiderState *state);

enum { SNAPSHOT_CHANGE_MAX_BYTES = 30, SNAPSHOT_NUMBER_GAP = 1 << 7 };
enum { SNAPSHOT_RIDER_MAX_BYTES = 4 + SNAPSHOT_CHANGE_MAX_BYTES };

/* One rider's bytes but for their number, which depends on who else is in the snapshot. */
typedef struct {
    uint8_t mask, size;
    uint8_t bytes[SNAPSHOT_CHANGE_MAX_BYTES];
} RiderChange;

/* With no `before`, it stands whatever the reader has. */
RiderChange snapshot_change(const RiderState *before, const RiderState *now);

/* What comes before a change's bytes. Returns where those go. */
static inline uint8_t *snapshot_put_head(uint8_t *out, uint8_t mask, int skipped)
{
    _Static_assert(RACE_RIDERS_MAX < 1 << 21, "a gap fits three bytes");
    *out++ = mask | (skipped ? SNAPSHOT_NUMBER_GAP : 0);
    out[0] = skipped;
    if (skipped <= 0x7F)
        return out + (skipped > 0);
    out[0] |= 0x80;
    out[1] = (skipped >> 7 & 0x7F) | (skipped > 0x3FFF ? 0x80 : 0);
    out[2] = skipped >> 14;
    return out + 2 + (skipped > 0x3FFF);
}

/* Riders come in rising order of number, with `skipped` numbers left out before this one. `out` has
 * room for SNAPSHOT_RIDER_MAX_BYTES. Returns the end of what it wrote. */
static inline uint8_t *snapshot_put(uint8_t *out, const RiderChange *change, int skipped)
{
    out = snapshot_put_head(out, change->mask, skipped);
    memcpy(out, change->bytes, sizeof change->bytes); /* a fixed size is the quicker */
    return out + change->size;
}

/* A visitor is told whether legs turn, and no more: no effort, and this for a cadence. */
static inline int snapshot_visitors_cadence_rpm(double cadence_rpm)
{
    return cadence_rpm > 0 ? 90 : 0;
}
