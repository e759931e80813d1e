#include "server/net/viewpoint.h"

#include "common/base/maths.h"
#include "proto/convert.h"

#include <math.h>
#include <stdlib.h>

enum { THOUGHTS_EVERY = 7, BOARD_TICKS = TICK_HZ / 4 };
enum { POINTS_ROWS = 5, TEAM_LISTED_MAX = 2 * TEAM_SIZE_MAX };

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

static const RiderBoard *board_of(const RaceFrame *frame, RiderNumber rider)
{
    return &frame->riders[rider - 1].board;
}

static Wire__TeamLine *team_line_of(Arena *arena, const RaceFrame *frame, const RiderBoard *own)
{
    Wire__TeamLine *line = WIRE_NEW(arena, wire__team_line);
    line->order = arena_zeroed(arena, TEAM_LISTED_MAX, sizeof *line->order);
    line->in_trouble = arena_zeroed(arena, TEAM_LISTED_MAX, sizeof *line->in_trouble);
    line->dropped = arena_zeroed(arena, TEAM_LISTED_MAX, sizeof *line->dropped);
    RiderNumber rider = own->first;
    for (int i = 0; rider && i < TEAM_LISTED_MAX; i++, rider = board_of(frame, rider)->next) {
        if (board_of(frame, rider)->is_dropped) {
            line->dropped[line->n_dropped++] = rider;
            continue;
        }
        line->order[line->n_order++] = rider;
        if (board_of(frame, rider)->is_in_trouble)
            line->in_trouble[line->n_in_trouble++] = rider;
    }
    line->turn_ms = 100U * own->turn_ds;
    line->turn_planned_ms = 100U * own->turn_planned_ds;
    line->is_waiting = own->is_waiting;
    return line;
}

static void add_points_row(Arena *arena, Wire__Board *board, const RaceFrame *frame,
                           RiderNumber rider)
{
    Wire__PointsRow *row = board->points[board->n_points++] = WIRE_NEW(arena, wire__points_row);
    row->rider = rider;
    row->position = board_of(frame, rider)->place;
    row->points = frame->riders[rider - 1].points;
}

static void add_points(Arena *arena, Wire__Board *board, const RaceFrame *frame, RiderNumber own)
{
    bool has_own = false;
    board->points = arena_zeroed(arena, POINTS_ROWS + 1, sizeof *board->points);
    for (RiderNumber rider = board_of(frame, own)->first; rider && board->n_points < POINTS_ROWS;
         rider = board_of(frame, rider)->next) {
        add_points_row(arena, board, frame, rider);
        has_own |= rider == own;
    }
    if (!has_own && board_of(frame, own)->place)
        add_points_row(arena, board, frame, own);
}

static Wire__Board *wire_board(Arena *arena, const RaceFrame *frame, RiderNumber rider)
{
    const RiderBoard *own = board_of(frame, rider);
    Wire__Board *board = WIRE_NEW(arena, wire__board);
    board->leader = own->leader;
    board->is_helped = own->is_helped;
    board->call = (Wire__Call)own->call;
    if (own->kind == BOARD_TEAM_LINE)
        board->team_line = team_line_of(arena, frame, own);
    if (own->kind == BOARD_POINTS)
        add_points(arena, board, frame, rider);
    if (own->kind == BOARD_CUT) {
        board->cut = WIRE_NEW(arena, wire__cut);
        board->cut->line = own->line;
        board->cut->riders_left = own->riders_left;
        board->cut->from_last = own->place;
        board->cut->at_risk = own->is_at_risk;
    }
    return board;
}

/* A change of rider is answered at once, and so is the last frame. */
static bool is_board_due(const Viewpoint *viewpoint, const RaceFrame *frame)
{
    return board_of(frame, viewpoint->rider)->kind != BOARD_NONE &&
           (viewpoint->board_rider != viewpoint->rider || frame->phase == PHASE_OVER ||
            frame->tick - viewpoint->board_tick >= BOARD_TICKS);
}

/* A Reply with no other field. protobuf-c would look through all that a Reply can have, twice. */
static void pack_as_reply(const Wire__Snapshot *snapshot, Buffer *out)
{
    enum { WIRE_TYPE_BITS = 3 };
    size_t size = wire__snapshot__get_packed_size(snapshot);
    write_varint(out, WIRE__REPLY__BODY_SNAPSHOT << WIRE_TYPE_BITS |
                          PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED);
    write_varint(out, size);
    wire__snapshot__pack(snapshot, buffer_extend(out, size));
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
    if (is_board_due(viewpoint, frame)) {
        viewpoint->board_rider = viewpoint->rider;
        viewpoint->board_tick = frame->tick;
        snapshot.board = wire_board(&arena, frame, viewpoint->rider);
        /* What a team has been asked is not for its rivals' friends. */
        snapshot.board->call = viewpoint->watching ? WIRE__CALL__CALL_NONE : snapshot.board->call;
    }

    pack_as_reply(&snapshot, out);
    arena_free(&arena);
    return true;
}
