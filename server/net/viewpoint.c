#include "server/net/viewpoint.h"

#include "common/base/maths.h"
#include "proto/convert.h"

#include <math.h>

enum { NEAR_MIN_M = 10, THOUGHTS_EVERY = 7 };

void viewpoint_free(Viewpoint *viewpoint)
{
    snapshot_baseline_free(&viewpoint->baseline);
    buffer_free(&viewpoint->riders);
    *viewpoint = (Viewpoint){0};
}

static RiderState quantise(const RaceFrame *frame, RiderNumber number)
{
    const RiderView *rider = &frame->riders[number - 1];
    return (RiderState){.distance_cm = (int32_t)lrint(rider->distance_m * 100),
                        .speed_cmps = (int32_t)lrintf(rider->speed_mps * 100),
                        .offset_cm = (int32_t)lrintf(rider->offset_m * 100),
                        .effort_dwkg = (int32_t)lrintf(rider->power_wkg * 10),
                        .cadence_rpm = (int32_t)lrintf(rider->cadence_rpm),
                        .flags = rider->flags,
                        .tick = frame->tick,
                        .number = number};
}

/* On a loop, a lapped rider is as near as they look. */
static double apart_m(const RaceFrame *frame, const RiderView *a, const RiderView *b)
{
    double gap_m = a->distance_m - b->distance_m;
    return fabs(frame->loop_m > 0 ? gap_m - frame->loop_m * rint(gap_m / frame->loop_m) : gap_m);
}

static void write_riders(Viewpoint *viewpoint, const RaceFrame *frame)
{
    const RiderView *you = &frame->riders[viewpoint->rider - 1];
    const SnapshotBaseline *known = &viewpoint->baseline;
    double near_m = NEAR_M - viewpoint->narrowed_m;
    int near_count = 0;
    viewpoint->riders.size = 0;
    snapshot_begin(&viewpoint->baseline);
    for (int number = 1; number <= frame->rider_count; number++) {
        const RiderView *rider = &frame->riders[number - 1];
        bool near = apart_m(frame, rider, you) <= near_m;
        bool news = (size_t)number >= known->capacity || !known->states[number].number ||
                    (known->states[number].flags ^ rider->flags) & (RIDER_FINISHED | RIDER_OUT);
        near_count += near;
        if (near || news || (number + viewpoint->written) % FAR_EVERY == 0) {
            RiderState state = quantise(frame, number);
            snapshot_write(&viewpoint->baseline, &state, &viewpoint->riders);
        }
    }
    /* The circle follows the size of the bunch, which saves sorting riders by their distance. */
    near_m *= near_count > NEAR_RIDERS_MAX ? 0.9 : 1.02;
    viewpoint->narrowed_m = NEAR_M - clamp(near_m, NEAR_MIN_M, NEAR_M);
    viewpoint->written++;
}

static uint32_t percent(double share)
{
    return (uint32_t)lrint(clamp(share, 0, 1) * 100);
}

static Wire__Thoughts *thoughts_of(Arena *arena, const RaceFrame *frame)
{
    Wire__Thoughts *list = WIRE_NEW(arena, wire__thoughts);
    list->thoughts = arena_zeroed(arena, frame->thought_count, sizeof *list->thoughts);
    for (int i = 0; i < frame->thought_count; i++) {
        Wire__Thought *thought = list->thoughts[list->n_thoughts++] =
            WIRE_NEW(arena, wire__thought);
        thought->rider = frame->thoughts[i].rider;
        thought->character = (char *)character_of(frame->thoughts[i].character)->name;
        thought->path = (char *)frame->thoughts[i].path;
    }
    return list;
}

bool viewpoint_write(Viewpoint *viewpoint, const RaceFrame *frame, Buffer *out)
{
    if (viewpoint->rider > frame->rider_count)
        return false;
    write_riders(viewpoint, frame);

    const RiderView *you = &frame->riders[viewpoint->rider - 1];
    Wire__Snapshot snapshot = WIRE__SNAPSHOT__INIT;
    snapshot.tick = frame->tick;
    snapshot.phase = (Wire__Phase)frame->phase;
    snapshot.countdown_ms = frame->countdown_ms;
    snapshot.riders = (ProtobufCBinaryData){viewpoint->riders.size, viewpoint->riders.data};
    snapshot.position = you->position;
    snapshot.draft_pct = percent(1 - you->drag_factor);
    snapshot.spare_w = viewpoint->watching ? 0 : (uint32_t)lrint(greater(you->spare_w, 0));
    snapshot.reserve_pct = viewpoint->watching ? 0 : percent(you->reserve);
    snapshot.headwind_cmps = (int32_t)lrintf(you->headwind_mps * 100);
    snapshot.braking = (Wire__Braking)you->braking;
    snapshot.wait_ms = (uint32_t)lrintf(you->wait_s * 1000);
    Arena arena = {0};
    if (frame->shows_thoughts && viewpoint->written % THOUGHTS_EVERY == 1)
        snapshot.thoughts = thoughts_of(&arena, frame);

    Wire__Reply reply = WIRE__REPLY__INIT;
    reply.body_case = WIRE__REPLY__BODY_SNAPSHOT;
    reply.snapshot = &snapshot;
    wire_pack(&reply.base, out);
    arena_free(&arena);
    return true;
}
