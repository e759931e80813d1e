/* A run of snapshots through to what a client draws. Each is a tick, a length and the bytes. */
#include "client/link/field.h"
#include "proto/snapshot.h"
#include "tests/fuzz/fuzz.h"

#include <math.h>

/* What was read must come through the writer unchanged. */
static void write_back(const RiderState *state)
{
    uint8_t bytes[SNAPSHOT_RIDER_MAX_BYTES];
    RiderChange change = snapshot_change(NULL, state);
    Reader in = reader_over(bytes, snapshot_put(bytes, &change, 0) - bytes);
    SnapshotBaseline fresh = {0};
    RiderState copy;
    REQUIRE(snapshot_read(&fresh, &in, state->tick, &copy) && reader_consumed_exactly(&in));
    REQUIRE(memcmp(&copy, state, offsetof(RiderState, number)) == 0);
    snapshot_baseline_free(&fresh);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Reader all = reader_over(data, size);
    SnapshotBaseline known = {0};
    Field *field = field_create(1, 20);
    for (int64_t now_ms = 0; reader_remaining(&all) > 0; now_ms += 50) {
        uint32_t tick = (uint32_t)read_varint(&all);
        size_t length = read_u8(&all);
        Reader in = reader_over(read_bytes(&all, length), length);
        if (all.failed)
            break;
        field_tick(field, tick, length % (PHASE_OVER + 1), now_ms);
        snapshot_begin(&known);
        for (RiderState state; snapshot_read(&known, &in, tick, &state);) {
            FieldRider drawn;
            write_back(&state);
            field_place(field, &state);
            REQUIRE(field_rider(field, state.number, field_time_s(field, now_ms), &drawn));
            REQUIRE(isfinite(drawn.distance_m + drawn.offset_m + drawn.speed_mps));
        }
    }
    field_destroy(field);
    snapshot_baseline_free(&known);
    return 0;
}
