/* Courses and the calendar. */
#include "server/api/tasks.h"

#include "common/base/clock.h"
#include "common/base/memory.h"
#include "server/api/messages.h"
#include "server/club/catalogue.h"
#include "server/club/events.h"

#include <stdlib.h>
#include <string.h>

enum { PAST_EVENTS_FOR_RIDERS = 50, PAST_EVENTS_FOR_COMMANDS = 20000 };

static Wire__CourseInfo *message_course_info(Arena *arena, const CourseInfo *info)
{
    Wire__CourseInfo *message = WIRE_NEW(arena, wire__course_info);
    message->name = arena_text(arena, info->name);
    message->length_m = info->length_m;
    message->ascent_m = info->ascent_m;
    message->loop = info->loop;
    message->usual_laps = info->usual_laps;
    message->built_in = info->built_in;
    message->n_profile_m = COUNT_OF(info->profile_m);
    message->profile_m = memcpy(arena_zeroed(arena, 1, sizeof info->profile_m), info->profile_m,
                                sizeof info->profile_m);
    return message;
}

bool report_courses(Call *call, Error *err)
{
    int count;
    CourseInfo *courses = club_list_courses(call->club, &count, err);
    if (!courses)
        return false;
    Wire__Courses *list = WIRE_NEW(&call->arena, wire__courses);
    list->courses = arena_zeroed(&call->arena, count, sizeof *list->courses);
    for (int i = 0; i < count; i++)
        list->courses[list->n_courses++] = message_course_info(&call->arena, &courses[i]);
    free(courses);
    REPLY_WITH(&call->reply, COURSES, courses) = list;
    return true;
}

bool report_course(Call *call, Error *err)
{
    CourseId id;
    Course *course = club_load_course(call->club, call->request->get_course->name, &id, err);
    if (!course)
        return false;
    REPLY_WITH(&call->reply, COURSE, course) = wire_from_course(&call->arena, course);
    course_destroy(course);
    return true;
}

bool finish_add_course(Call *call, Error *err)
{
    Course *course = wire_to_course(call->request->add_course, err);
    bool ok = course && club_add_course(call->club, course, err);
    course_destroy(course);
    return ok;
}

bool report_events(Call *call, Error *err)
{
    Calendar calendar;
    if (!club_get_calendar(call->club, call->asker.account,
                           call->asker.is_owner ? PAST_EVENTS_FOR_COMMANDS : PAST_EVENTS_FOR_RIDERS,
                           &calendar, err))
        return false;
    Wire__Events *list = REPLY_WITH(&call->reply, EVENTS, events) =
        WIRE_NEW(&call->arena, wire__events);
    list->rating = calendar.rating.points;
    list->category = calendar.rating.category;
    list->events = arena_zeroed(&call->arena, calendar.count, sizeof *list->events);
    for (Event *event = calendar.events; event < calendar.events + calendar.count; event++) {
        event->lines.count = 0;
        list->events[list->n_events++] = message_event(&call->arena, &call->asker, event);
    }
    free(calendar.events);
    return true;
}

/* If the server was down at an event's start, the real start is later than the stored one. */
bool finish_events(Call *call, Error *err)
{
    (void)err;
    for (size_t i = 0; i < call->reply.events->n_events; i++) {
        Wire__Event *event = call->reply.events->events[i];
        LiveView live = club_view_event(call->club, event->id);
        event->starts_in_ms =
            (live.id ? live.event->start_ms : event->start_unix_ms) - clock_unix_ms();
    }
    return true;
}

static bool create_event(Call *call, const Wire__CreateEvent *request, AccountId host, Error *err)
{
    Course *sent = request->course ? wire_to_course(request->course, err) : NULL;
    EventPlan plan = {.name = request->name,
                      .start_ms = (int64_t)wire_bounded(request->start_unix_ms, 0, 1e15) +
                                  (request->start_is_from_now ? clock_unix_ms() : 0),
                      .setup = wire_to_setup(request->setup),
                      .course = sent,
                      .course_name = request->setup ? request->setup->course : "",
                      .series = request->series,
                      .later_starts_ms = request->later_starts_unix_ms,
                      .later_count = request->n_later_starts_unix_ms,
                      .host = host};
    Event event;
    bool ok = (sent || !request->course) && club_create_event(call->club, &plan, &event, err);
    course_destroy(sent);
    return ok && (REPLY_WITH(&call->reply, EVENT, event) =
                      message_event(&call->arena, &call->asker, &event));
}

bool task_create_event(Call *call, Error *err)
{
    return create_event(call, call->request->create_event, 0, err);
}

bool task_open_quick_race(Call *call, Error *err)
{
    return create_event(call, call->request->open_quick_race, call->asker.account, err);
}
