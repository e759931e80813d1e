/* Watching a race: live, or afterwards from the positions in its log. */
#include "server/api/tasks.h"

#include "proto/snapshot.h"
#include "server/api/messages.h"
#include "server/api/visitors.h"
#include "server/club/control.h"
#include "server/club/events.h"
#include "server/club/identity.h"
#include "server/race/log_format.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* ---- The live page: the road, the start list, and where everybody is ---- */

enum { OUTLINE_POINTS = 300 };

static Wire__Outline *message_outline(Arena *arena, const Course *course)
{
    Wire__Outline *road = WIRE_NEW(arena, wire__outline);
    road->length_m = course->length_m;
    road->n_x_m = road->n_y_m = road->n_elevation_m = OUTLINE_POINTS;
    road->x_m = arena_zeroed(arena, OUTLINE_POINTS, sizeof(double));
    road->y_m = arena_zeroed(arena, OUTLINE_POINTS, sizeof(double));
    road->elevation_m = arena_zeroed(arena, OUTLINE_POINTS, sizeof(double));
    for (int i = 0; i < OUTLINE_POINTS; i++) {
        CoursePoint point = course_at(course, course->length_m * i / (OUTLINE_POINTS - 1));
        road->x_m[i] = round(10.0 * point.x_m) / 10;
        road->y_m[i] = round(10.0 * point.y_m) / 10;
        road->elevation_m[i] = round(10.0 * point.elevation_m) / 10;
    }
    return road;
}

static Wire__Starter *add_starter(Arena *arena, Wire__Live *message, const char *name, Gate gate)
{
    Wire__Starter *starter = message->riders[message->n_riders++] = WIRE_NEW(arena, wire__starter);
    starter->name = arena_text(arena, name);
    starter->category = gate.category;
    starter->start_s = gate.start_s;
    return starter;
}

static bool add_start_list(Call *call, const Event *event, const Course *course,
                           Wire__Live *message, Error *err)
{
    int count;
    Starter *list = club_list_starters(call->club, event, course, &count, err);
    if (!list)
        return false;
    message->riders = arena_zeroed(&call->arena, count, sizeof *message->riders);
    for (const Starter *row = list; row < list + count; row++) {
        Wire__Starter *starter = add_starter(&call->arena, message, row->entry.name, row->gate);
        starter->bot = !row->entry.account;
        starter->rating = starter->bot ? 0 : row->entry.rating;
        starter->team = wire_from_team(&call->arena, &row->team);
    }
    free(list);
    return true;
}

static void add_places(Arena *arena, const LiveView *live, Wire__Live *message)
{
    const RaceFrame *frame = live->frame;
    message->time_s = (double)frame->tick / TICK_HZ;
    message->paused = frame->phase == PHASE_PAUSED;
    message->riders = arena_zeroed(arena, frame->rider_count, sizeof *message->riders);
    for (int i = 0; i < frame->rider_count; i++) {
        const Seat *seat = &live->seats[i];
        Wire__Starter *starter = add_starter(arena, message, seat->name, seat->gate);
        starter->bot = !seat->account;
        starter->rating = seat->rating;
        starter->team = wire_from_team(arena, &seat->team);
        starter->leads_series = seat->leads_series;
        starter->points = frame->riders[i].points;
        starter->distance_m = round(10 * frame->riders[i].distance_m) / 10;
        starter->speed_kmh = round(36.0 * frame->riders[i].speed_mps) / 10;
        starter->flags = frame->riders[i].flags;
        starter->gap_s = round(10.0 * frame->riders[i].gap_s) / 10;
    }
}

bool task_get_live(Call *call, Error *err)
{
    (void)err;
    LiveView live = club_view_event(call->club, call->request->get_live->id);
    REPLY_WITH(&call->reply, LIVE, live) = WIRE_NEW(&call->arena, wire__live);
    call->reply.live->watchable = live.seat_count > 0;
    if (live.frame)
        add_places(&call->arena, &live, call->reply.live);
    return true;
}

bool report_live(Call *call, Error *err)
{
    const Wire__GetLive *request = call->request->get_live;
    Wire__Live *message = call->reply.live;
    Event event;
    Identity identity;
    if (!club_get_event(call->club, request->id, call->asker.account, &event, err) ||
        !club_get_identity(call->club, &identity, err))
        return false;
    message->club = arena_text(&call->arena, identity.name);
    message->event = message_event(&call->arena, &call->asker, &event);
    if (event.state >= EVENT_FINISHED) {
        message->n_riders = 0;
        message->watchable = club_has_replay(call->club, &event);
    }
    bool lists = event.state == EVENT_SCHEDULED && !message->n_riders;
    if (!lists && !request->with_road)
        return true;
    Course *course = club_load_event_course(call->club, &event, err);
    bool ok = course && (!lists || add_start_list(call, &event, course, message, err));
    if (ok && request->with_road)
        message->road = message_outline(&call->arena, course);
    course_destroy(course);
    return ok;
}

/* ---- Spectators and replays ---- */

/* Quick to read, and far larger than any record of positions. */
enum { PAGE_BYTES = 1 << 19, PAGE_SECONDS_MAX = 3600 };

bool finish_watch(Call *call, Error *err)
{
    Caller *caller = call->caller;
    Event event;
    if (!club_get_event(call->club, call->request->watch->id, call->asker.account, &event, err))
        return false;
    LiveView live = club_view_event(call->club, event.id);
    if (live.seat_count == 0)
        return error_set(err, ERR_CONFLICT, "event %u, %s, %s", event.id, event.name,
                         event.state >= EVENT_FINISHED ? "is over" : "has nobody in its pen yet");
    if (!visitor_check_room_to_watch(call, err))
        return false;
    call_show_race(call, &live, live.seat_count, true); /* people join last */
    REPLY_WITH(&call->reply, ENTRY, entry) = message_entry(&call->arena, caller, &live, &event);
    return true;
}

bool task_follow(Call *call, Error *err)
{
    Caller *caller = call->caller;
    LiveView live = club_view_race(call->club, caller->race);
    uint32_t rider = call->request->follow->rider;
    if (!live.id || !caller->watching)
        return error_set(err, ERR_CONFLICT, "you are not watching a race");
    if (rider < 1 || rider > (uint32_t)live.seat_count)
        return error_set(err, ERR_RANGE, "the race has no rider %u", rider);
    caller->rider = (RiderNumber)rider;
    return true;
}

static ProtobufCBinaryData snapshot_of(Arena *arena, const Asker *asker, Record *record)
{
    Buffer bytes = {0};
    int count = read_u16(&record->body);
    for (int number = 1; number <= count && !record->body.failed; number++) {
        LoggedPosition at = record_read_position(&record->body);
        if (asker->role == ROLE_NONE) {
            at.effort_dwkg = 0;
            at.cadence_rpm = snapshot_visitors_cadence_rpm(at.cadence_rpm);
        }
        RiderChange whole =
            snapshot_change(NULL, &(RiderState){at.distance_cm, at.speed_cmps, at.offset_cm,
                                                at.effort_dwkg, at.cadence_rpm, at.flags});
        uint8_t rider[SNAPSHOT_RIDER_MAX_BYTES];
        buffer_append(&bytes, rider, snapshot_put(rider, &whole, 0) - rider);
    }
    ProtobufCBinaryData data = {bytes.size, arena_zeroed(arena, bytes.size + 1, 1)};
    if (bytes.size)
        memcpy(data.data, bytes.data, bytes.size);
    buffer_free(&bytes);
    return data;
}

/* Inputs are not sent, because they hold people's watts and weights. */
static void add_seconds(Arena *arena, const Asker *asker, const Buffer *page, uint64_t offset,
                        Wire__Replay *replay)
{
    Reader in = reader_over(page->data, page->size);
    replay->seconds = arena_zeroed(arena, PAGE_SECONDS_MAX, sizeof *replay->seconds);
    for (Record record; replay->n_seconds < PAGE_SECONDS_MAX && record_read(&in, &record);) {
        if (record.kind == RECORD_POSITIONS)
            replay->seconds[replay->n_seconds++] = snapshot_of(arena, asker, &record);
        replay->next = record.kind == RECORD_END ? 0 : offset + in.position;
    }
}

static Wire__Entry *message_past_entry(Arena *arena, const Asker *asker,
                                       const EventResults *results, const Course *course)
{
    Wire__Entry *entry = WIRE_NEW(arena, wire__entry);
    entry->event = message_event(arena, asker, &results->event);
    entry->course = message_course(arena, asker, course);
    entry->riders = arena_zeroed(arena, results->count, sizeof *entry->riders);
    entry->outcomes = arena_zeroed(arena, results->count, sizeof *entry->outcomes);
    for (const ResultRow *row = results->rows; row < results->rows + results->count; row++) {
        Seat seat = {row->result.bot ? 0 : -1, .look = row->look, .team = row->result.team,
                     .leads_series = row->leads_series};
        memcpy(seat.name, row->result.name, sizeof seat.name);
        if (row->result.rider)
            entry->riders[entry->n_riders++] = message_rider(arena, &seat, row->result.rider);
        entry->outcomes[entry->n_outcomes++] = message_result(arena, asker, row);
    }
    return entry;
}

static bool add_entry(Call *call, EventId id, Wire__Replay *replay, Error *err)
{
    EventResults results;
    Course *course = club_get_results(call->club, id, 0, false, &results, err)
                         ? club_load_event_course(call->club, &results.event, err)
                         : NULL;
    if (course)
        replay->entry = message_past_entry(&call->arena, &call->asker, &results, course);
    course_destroy(course);
    event_results_free(&results);
    return replay->entry != NULL;
}

bool report_replay(Call *call, Error *err)
{
    const Wire__GetReplay *request = call->request->get_replay;
    Wire__Replay *replay = REPLY_WITH(&call->reply, REPLAY, replay) =
        WIRE_NEW(&call->arena, wire__replay);
    uint64_t offset = request->next;
    Buffer page = {0};
    bool ok = club_read_race_log(call->club, request->id, offset, PAGE_BYTES, &page, err);
    if (ok && offset == 0) {
        replay->next = log_header_size(page.data, page.size);
        ok = (replay->next || error_set(err, ERR_MALFORMED, "the race's log is damaged")) &&
             add_entry(call, request->id, replay, err);
    } else if (ok) {
        add_seconds(&call->arena, &call->asker, &page, offset, replay);
    }
    buffer_free(&page);
    return ok;
}
