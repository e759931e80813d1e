/* Watching a race: live, or afterwards from the positions in its log. */
#include "server/api/tasks.h"

#include "proto/snapshot.h"
#include "server/api/messages.h"
#include "server/club/control.h"
#include "server/club/events.h"
#include "server/race/log_format.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Quick to read, and far larger than any record of positions. */
enum { PAGE_BYTES = 1 << 19, PAGE_SECONDS_MAX = 3600 };

bool task_watch(Call *call, Error *err)
{
    Caller *caller = call->caller;
    Event event;
    if (!club_get_event(call->club, call->request->watch->id, call->asker.account, &event, err))
        return false;
    LiveView live = club_view_event(call->club, event.id);
    if (live.seat_count == 0)
        return error_set(err, ERR_CONFLICT, "event %u, %s, %s", event.id, event.name,
                         event.state >= EVENT_FINISHED ? "is over" : "has nobody in its pen yet");
    caller->race = live.id;
    caller->rider = live.seat_count; /* people join last */
    caller->watching = call->fresh_snapshots = true;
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

static ProtobufCBinaryData snapshot_of(Arena *arena, Record *record)
{
    Buffer bytes = {0};
    int count = read_u16(&record->body);
    for (int number = 1; number <= count && !record->body.failed; number++) {
        LoggedPosition at = record_read_position(&record->body);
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

/* Inputs stay behind: they hold people's watts and weights. */
static void add_seconds(Arena *arena, const Buffer *page, uint64_t offset, Wire__Replay *replay)
{
    Reader in = reader_over(page->data, page->size);
    replay->seconds = arena_zeroed(arena, PAGE_SECONDS_MAX, sizeof *replay->seconds);
    for (Record record; replay->n_seconds < PAGE_SECONDS_MAX && record_read(&in, &record);) {
        if (record.kind == RECORD_POSITIONS)
            replay->seconds[replay->n_seconds++] = snapshot_of(arena, &record);
        replay->next = record.kind == RECORD_END ? 0 : offset + in.position;
    }
}

static Wire__Entry *message_past_entry(Arena *arena, const Asker *asker,
                                       const EventResults *results, const Course *course)
{
    Wire__Entry *entry = WIRE_NEW(arena, wire__entry);
    entry->event = message_event(arena, asker, &results->event);
    entry->course = wire_from_course(arena, course);
    entry->riders = arena_zeroed(arena, results->count, sizeof *entry->riders);
    entry->outcomes = arena_zeroed(arena, results->count, sizeof *entry->outcomes);
    for (const ResultRow *row = results->rows; row < results->rows + results->count; row++) {
        Seat seat = {row->result.bot ? 0 : -1, .look = row->look};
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
        add_seconds(&call->arena, &page, offset, replay);
    }
    buffer_free(&page);
    return ok;
}
