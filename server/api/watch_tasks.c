/* Watching a race: live, or afterwards from the positions in its log. */
#include "server/api/tasks.h"

#include "proto/snapshot.h"
#include "server/api/messages.h"
#include "server/club/judging.h"
#include "server/race/log_format.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Small enough to read between two other requests, and far larger than any record of positions. */
enum { PAGE_BYTES = 1 << 19, PAGE_SECONDS_MAX = 3600 };

bool task_watch(Call *call, Error *err)
{
    Caller *caller = call->caller;
    Event event;
    if (!store_get_event(call->store, call->request->watch->id, caller->session.account.id, &event,
                         err))
        return false;
    const LiveRace *live = races_find_event(call->api->races, event.id);
    if (!live || live->seat_count == 0)
        return error_set(err, ERR_CONFLICT, "event %u, %s, %s", event.id, event.name,
                         event.state >= EVENT_FINISHED ? "is over" : "has nobody in its pen yet");
    caller->race = live->id;
    caller->rider = live->seat_count; /* people join last */
    caller->watching = call->fresh_snapshots = true;
    REPLY_WITH(&call->reply, ENTRY, entry) = message_entry(&call->arena, caller, live, &event);
    return true;
}

bool task_follow(Call *call, Error *err)
{
    Caller *caller = call->caller;
    const LiveRace *live = caller->watching ? races_find(call->api->races, caller->race) : NULL;
    uint32_t rider = call->request->follow->rider;
    if (!live)
        return error_set(err, ERR_CONFLICT, "you are not watching a race");
    if (rider < 1 || rider > (uint32_t)live->seat_count)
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

static bool add_entry(Call *call, const Event *event, Wire__Replay *replay, Error *err)
{
    Arena *arena = &call->arena;
    int count;
    Course *course = store_load_course(call->store, event->course, err);
    ResultRow *rows = course ? judging_list_results(call->store, event, &count, err) : NULL;
    if (rows) {
        Wire__Entry *entry = replay->entry = WIRE_NEW(arena, wire__entry);
        entry->event = message_event(arena, call->caller, event);
        entry->course = wire_from_course(arena, course);
        entry->riders = arena_zeroed(arena, count, sizeof *entry->riders);
        entry->outcomes = arena_zeroed(arena, count, sizeof *entry->outcomes);
        for (const ResultRow *row = rows; row < rows + count; row++) {
            Seat seat = {row->result.bot ? 0 : -1, .look = row->look};
            memcpy(seat.name, row->result.name, sizeof seat.name);
            if (row->result.rider)
                entry->riders[entry->n_riders++] = message_rider(arena, &seat, row->result.rider);
            entry->outcomes[entry->n_outcomes++] = message_result(arena, call->caller, row);
        }
    }
    course_destroy(course);
    free(rows);
    return replay->entry != NULL;
}

bool task_get_replay(Call *call, Error *err)
{
    const Wire__GetReplay *request = call->request->get_replay;
    const DataFolder *folder = call->api->options.folder;
    Event event;
    if (!store_get_event(call->store, request->id, 0, &event, err))
        return false;
    if (event.state < EVENT_FINISHED)
        return error_set(err, ERR_CONFLICT, "event %u, %s, is not over yet", event.id, event.name);
    Wire__Replay *replay = WIRE_NEW(&call->arena, wire__replay);
    REPLY_WITH(&call->reply, REPLAY, replay) = replay;
    uint64_t offset = request->next;
    Buffer page = {0};
    bool ok = data_folder_read_race_log(folder, event.id, offset, PAGE_BYTES, &page, err);
    if (ok && offset == 0) {
        replay->next = log_header_size(page.data, page.size);
        ok = (replay->next || error_set(err, ERR_MALFORMED, "the race's log is damaged")) &&
             add_entry(call, &event, replay, err);
    } else if (ok) {
        add_seconds(&call->arena, &page, offset, replay);
    }
    buffer_free(&page);
    return ok;
}
