#include "proto/snapshot.h"

#include "common/base/memory.h"

#include <stdlib.h>
#include <string.h>

/* Bit i of a rider's mask says that field i differs from its prediction. */
enum { FIELD_COUNT = 6, MASK_FROM_ZERO = 1 << FIELD_COUNT };

static const size_t field_offsets[FIELD_COUNT] = {
    offsetof(RiderState, distance_cm), offsetof(RiderState, speed_cmps),
    offsetof(RiderState, offset_cm),   offsetof(RiderState, effort_dwkg),
    offsetof(RiderState, cadence_rpm), offsetof(RiderState, flags)};

static int32_t *field(RiderState *state, int index)
{
    return (int32_t *)((char *)state + field_offsets[index]);
}

void snapshot_baseline_free(SnapshotBaseline *baseline)
{
    free(baseline->states);
    *baseline = (SnapshotBaseline){0};
}

void snapshot_begin(SnapshotBaseline *baseline)
{
    baseline->previous = 0;
}

/* The rider's last state, carried on at its speed to `tick`. */
static void predict(RiderState *state, uint32_t tick)
{
    int64_t ridden_cm = state->speed_cmps * ((int64_t)tick - state->tick) / TICK_HZ;
    state->distance_cm = (int32_t)(state->distance_cm + ridden_cm);
    state->tick = tick;
}

RiderChange snapshot_change(const RiderState *before, const RiderState *now)
{
    RiderChange change = {.mask = before ? 0 : MASK_FROM_ZERO};
    RiderState actual = *now, predicted = before ? *before : (RiderState){0};
    predict(&predicted, now->tick);
    for (int i = 0; i < FIELD_COUNT; i++) {
        uint32_t step = (uint32_t)*field(&actual, i) - (uint32_t)*field(&predicted, i);
        uint32_t zigzag = (step << 1) ^ (0 - (step >> 31));
        change.mask |= (zigzag != 0) << i;
        for (; zigzag; zigzag >>= 7)
            change.bytes[change.size++] = (zigzag & 0x7F) | (zigzag > 0x7F ? 0x80 : 0);
    }
    return change;
}

bool snapshot_read(SnapshotBaseline *baseline, Reader *in, uint32_t tick, RiderState *state)
{
    if (reader_remaining(in) == 0)
        return false;
    uint8_t mask = read_u8(in);
    uint64_t skipped = mask & SNAPSHOT_NUMBER_GAP ? read_varint(in) : 0;
    if (skipped >= (uint64_t)(RACE_RIDERS_MAX - baseline->previous)) {
        in->failed = true;
        return false;
    }
    baseline->previous += skipped + 1;
    baseline->states = memory_reserve_zeroed(baseline->states, &baseline->capacity,
                                             (size_t)baseline->previous + 1, sizeof(RiderState));

    RiderState *known = &baseline->states[baseline->previous];
    if (mask & MASK_FROM_ZERO)
        *known = (RiderState){0};
    predict(known, tick);
    known->number = baseline->previous;
    for (int i = 0; i < FIELD_COUNT; i++)
        if (mask & (1 << i))
            *field(known, i) = (int32_t)((uint32_t)*field(known, i) + (uint32_t)read_zigzag(in));
    *state = *known;
    return !in->failed;
}
