#include "server/api/tasks.h"

#include "common/base/clock.h"
#include "common/base/memory.h"
#include "server/api/messages.h"
#include "server/club/catalogue.h"
#include "server/club/events.h"
#include "server/club/rating.h"

#include <stdlib.h>
#include <string.h>

enum { PAST_EVENTS_FOR_RIDERS = 50, PAST_EVENTS_FOR_COMMANDS = 20000 };
enum { QUICK_RACES_MAX = 2, QUICK_AHEAD_MAX_MS = 3600 * 1000 };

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

bool task_list_courses(Call *call, Error *err)
{
    int count;
    CourseInfo *courses = catalogue_list(call->store, &count, err);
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

bool task_get_course(Call *call, Error *err)
{
    CourseId id;
    Course *course = catalogue_load(call->store, call->request->get_course->name, &id, err);
    if (!course)
        return false;
    REPLY_WITH(&call->reply, COURSE, course) = wire_from_course(&call->arena, course);
    course_destroy(course);
    return true;
}

bool task_add_course(Call *call, Error *err)
{
    Course *course = wire_to_course(call->request->add_course, err);
    bool ok = course && catalogue_add(call->store, course, err);
    course_destroy(course);
    return ok;
}

bool task_list_events(Call *call, Error *err)
{
    const Caller *caller = call->caller;
    int count, past = caller->options.owner ? PAST_EVENTS_FOR_COMMANDS : PAST_EVENTS_FOR_RIDERS;
    Account account = {0};
    Rating rating = {0};
    if (!store_get_account(call->store, caller->session.account.id, &account, err) ||
        (account.id && !rating_of(call->store, &account, &rating, err)))
        return false;
    Event *events = store_list_events(call->store, caller->session.account.id, past, &count, err);
    if (!events)
        return false;
    Wire__Events *list = WIRE_NEW(&call->arena, wire__events);
    list->rating = rating.points;
    list->category = rating.category;
    list->events = arena_zeroed(&call->arena, count, sizeof *list->events);
    for (int i = 0; i < count; i++) {
        /* A start that the server missed is later than the one announced. */
        Races *races = call->api->races;
        const LiveRace *live = races ? races_find_event(races, events[i].id) : NULL;
        events[i].lines.count = 0;
        Wire__Event *message = message_event(&call->arena, caller, &events[i]);
        message->starts_in_ms += live ? live->event.start_ms - events[i].start_ms : 0;
        list->events[list->n_events++] = message;
    }
    free(events);
    REPLY_WITH(&call->reply, EVENTS, events) = list;
    return true;
}

static bool create_event(Call *call, const Wire__CreateEvent *request, AccountId host, Error *err)
{
    Series series = {0};
    if (request->series[0] && !find_series(call, request->series, &series, err))
        return false;
    Event event = {.start_ms = (int64_t)wire_bounded(request->start_unix_ms, 0, 1e15),
                   .setup = wire_to_setup(request->setup),
                   .series = series.id,
                   .host = host};
    event.start_ms += request->start_is_from_now ? clock_unix_ms() : 0;
    LaterStarts later = {request->later_starts_unix_ms, request->n_later_starts_unix_ms};
    Course *course =
        course_from_request(call->store, request->setup, request->course, &event.course, err);
    bool ok = course && event_create(call->store, &event, request->name, course, later, err);
    course_destroy(course);
    if (!ok)
        return false;
    if (call->api->races)
        races_reschedule(call->api->races);
    REPLY_WITH(&call->reply, EVENT, event) = message_event(&call->arena, call->caller, &event);
    return true;
}

bool task_create_event(Call *call, Error *err)
{
    return create_event(call, call->request->create_event, 0, err);
}

bool task_open_quick_race(Call *call, Error *err)
{
    const Wire__CreateEvent *request = call->request->open_quick_race;
    AccountId host = call->caller->session.account.id;
    int open;
    if (request->series[0] || request->n_later_starts_unix_ms || request->course)
        return error_set(err, ERR_RANGE, "a quick race is one race, on one of the club's courses");
    if (request->start_unix_ms >
        (request->start_is_from_now ? 0 : clock_unix_ms()) + QUICK_AHEAD_MAX_MS)
        return error_set(err, ERR_RANGE, "a quick race starts within the hour");
    if (request->setup && request->setup->bots > QUICK_BOTS_MAX)
        return error_set(err, ERR_RANGE, "a quick race has at most %d bots", QUICK_BOTS_MAX);
    if (!store_count_hosted(call->store, host, &open, err))
        return false;
    if (open >= QUICK_RACES_MAX)
        return error_set(err, ERR_CONFLICT,
                         "you have %d quick races open already; wait for one to end", open);
    return create_event(call, request, host, err);
}
