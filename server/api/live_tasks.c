/* A race before and while it is ridden: its road, its start list, and where everybody is. */
#include "server/api/tasks.h"

#include "server/api/messages.h"
#include "server/club/control.h"
#include "server/club/events.h"

#include <math.h>
#include <stdlib.h>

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
    if (live.frame)
        add_places(&call->arena, &live, call->reply.live);
    return true;
}

bool report_live(Call *call, Error *err)
{
    const Wire__GetLive *request = call->request->get_live;
    Wire__Live *message = call->reply.live;
    Event event;
    if (!club_get_event(call->club, request->id, call->asker.account, &event, err))
        return false;
    message->event = message_event(&call->arena, &call->asker, &event);
    if (event.state >= EVENT_FINISHED)
        message->n_riders = 0;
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
