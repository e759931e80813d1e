#include "proto/snapshot.h"

#include "common/base/memory.h"

#include <stdlib.h>
#include <string.h>

/* Bit i of a rider's mask says that field i differs from its prediction. */
enum { FIELD_COUNT = 6, MASK_FIELDS = (1 << FIELD_COUNT) - 1, MASK_NUMBER_GAP = 1 << 7 };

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
static RiderState *predict(SnapshotBaseline *baseline, RiderNumber number, uint32_t tick)
{
    size_t known = baseline->capacity;
    baseline->states = memory_reserve(baseline->states, &baseline->capacity, (size_t)number + 1,
                                      sizeof(RiderState));
    memset(baseline->states + known, 0, (baseline->capacity - known) * sizeof(RiderState));

    RiderState *state = &baseline->states[number];
    int64_t ridden_cm = state->speed_cmps * ((int64_t)tick - state->tick) / TICK_HZ;
    state->distance_cm = (int32_t)(state->distance_cm + ridden_cm);
    state->tick = tick;
    state->number = baseline->previous = number;
    return state;
}

void snapshot_write(SnapshotBaseline *baseline, const RiderState *state, Buffer *out)
{
    int skipped = state->number - baseline->previous - 1;
    size_t mask_at = out->size;
    write_u8(out, skipped ? MASK_NUMBER_GAP : 0);
    if (skipped)
        write_varint(out, skipped);

    RiderState actual = *state, *predicted = predict(baseline, state->number, state->tick);
    for (int i = 0; i < FIELD_COUNT; i++) {
        int64_t change = (int64_t)*field(&actual, i) - *field(predicted, i);
        if (change != 0) {
            out->data[mask_at] |= 1 << i;
            write_zigzag(out, change);
        }
    }
    *predicted = actual;
}

bool snapshot_read(SnapshotBaseline *baseline, Reader *in, uint32_t tick, RiderState *state)
{
    if (reader_remaining(in) == 0)
        return false;
    uint8_t mask = read_u8(in);
    uint64_t skipped = mask & MASK_NUMBER_GAP ? read_varint(in) : 0;
    if ((mask & ~(MASK_FIELDS | MASK_NUMBER_GAP)) ||
        skipped >= (uint64_t)(RACE_RIDERS_MAX - baseline->previous)) {
        in->failed = true;
        return false;
    }
    RiderState *known = predict(baseline, (RiderNumber)(baseline->previous + skipped + 1), tick);
    for (int i = 0; i < FIELD_COUNT; i++)
        if (mask & (1 << i))
            *field(known, i) = (int32_t)((uint32_t)*field(known, i) + (uint32_t)read_zigzag(in));
    *state = *known;
    return !in->failed;
}
