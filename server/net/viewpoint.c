#include "server/net/viewpoint.h"

#include "common/base/maths.h"
#include "proto/convert.h"

#include <math.h>
#include <stdlib.h>

enum { THOUGHTS_EVERY = 7 };

void viewpoint_free(Viewpoint *viewpoint)
{
    free(viewpoint->told.frames);
    *viewpoint = (Viewpoint){0};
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

bool viewpoint_write(Viewpoint *viewpoint, Broadcast *broadcast, Buffer *out)
{
    const RaceFrame *frame = broadcast_frame(broadcast);
    if (!frame || viewpoint->rider > frame->rider_count)
        return false;
    const RiderView *you = &frame->riders[viewpoint->rider - 1];
    Wire__Snapshot snapshot = WIRE__SNAPSHOT__INIT;
    snapshot.tick = frame->tick;
    snapshot.phase = (Wire__Phase)frame->phase;
    snapshot.countdown_ms = frame->countdown_ms;
    snapshot.riders = broadcast_riders(broadcast, viewpoint->rider, &viewpoint->told);
    snapshot.position = you->position;
    snapshot.draft_pct = percent(1 - you->drag_factor);
    snapshot.spare_w = viewpoint->watching ? 0 : (uint32_t)lrint(greater(you->spare_w, 0));
    snapshot.reserve_pct = viewpoint->watching ? 0 : percent(you->reserve);
    snapshot.headwind_cmps = (int32_t)lrintf(you->headwind_mps * 100);
    snapshot.braking = (Wire__Braking)you->braking;
    if (!viewpoint->watching) {
        snapshot.intent = (Wire__Intent)you->intent;
        snapshot.situation = (Wire__Situation)you->situation;
        snapshot.wheel = you->wheel;
    }
    Wire__LinePlace place = WIRE__LINE_PLACE__INIT;
    place.line = you->line_place.line;
    place.place = you->line_place.place;
    place.leader = you->line_place.leader;
    place.behind_ms = you->line_place.behind_ms;
    snapshot.line_place = place.place ? &place : NULL;
    snapshot.wait_ms = (uint32_t)lrintf(you->wait_s * 1000);
    if (!viewpoint->knows_the_past)
        snapshot.past = (ProtobufCBinaryData){frame->past_size, frame->past};
    viewpoint->knows_the_past |= frame->past_size > 0 || frame->phase == PHASE_PEN;
    Arena arena = {0};
    if (frame->shows_thoughts && viewpoint->written++ % THOUGHTS_EVERY == 0)
        snapshot.thoughts = thoughts_of(&arena, frame);

    Wire__Reply reply = WIRE__REPLY__INIT;
    reply.body_case = WIRE__REPLY__BODY_SNAPSHOT;
    reply.snapshot = &snapshot;
    wire_pack(&reply.base, out);
    arena_free(&arena);
    return true;
}
