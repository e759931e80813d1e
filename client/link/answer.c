/* Nothing from a server is trusted: text is cleaned and numbers are kept within their limits. */
#include "client/link/answer.h"

#include "common/base/clock.h"
#include "common/base/maths.h"
#include "common/base/memory.h"
#include "common/base/text.h"

#include <math.h>
#include <stdlib.h>

#define HEIGHT_MAX_M 1e5
#define TIME_MAX_MS 1e14

static double bounded(double value, double low, double high)
{
    return isnan(value) ? low : clamp(value, low, high);
}

static ListedLogin read_login(const Wire__Login *message)
{
    ListedLogin login = {.time_unix_ms = (int64_t)bounded(message->time_unix_ms, 0, TIME_MAX_MS)};
    text_copy_clean(login.address, sizeof login.address, message->address);
    text_copy_clean(login.outcome, sizeof login.outcome, message->outcome);
    return login;
}

static ListedCourse read_course(const Wire__CourseInfo *message)
{
    ListedCourse course = {
        .length_m = bounded(message->length_m, COURSE_LENGTH_MIN_M, COURSE_LENGTH_MAX_M),
        .ascent_m = bounded(message->ascent_m, 0, COURSE_LENGTH_MAX_M),
        .loop = message->loop,
        .built_in = message->built_in,
        .usual_laps = (int)bounded(message->usual_laps, 1, LAPS_MAX),
        .profile_count = (int)lesser(message->n_profile_m, LINK_PROFILE_POINTS_MAX),
    };
    text_copy_clean(course.name, sizeof course.name, message->name);
    for (int i = 0; i < course.profile_count; i++) {
        size_t from = i ? i * (message->n_profile_m - 1) / (course.profile_count - 1) : 0;
        course.profile_m[i] = (float)bounded(message->profile_m[from], -HEIGHT_MAX_M, HEIGHT_MAX_M);
    }
    return course;
}

ListedEvent answer_read_event(const Wire__Event *message)
{
    ListedEvent event = {.laps = 1, .level = LEVEL_DEFAULT, .weather = WEATHER_DEFAULT};
    if (!message)
        return event;
    event.id = message->id;
    text_copy_clean(event.name, sizeof event.name, message->name);
    event.state = (ListedState)clamp_int(message->state, LISTED_SCHEDULED, LISTED_ABANDONED);
    event.start_unix_ms = (int64_t)bounded(message->start_unix_ms, 0, TIME_MAX_MS);
    event.start_monotonic_ms =
        clock_monotonic_ms() + (int64_t)bounded(message->starts_in_ms, -TIME_MAX_MS, TIME_MAX_MS);
    event.distance_m = bounded(message->distance_m, 0, RACE_DISTANCE_MAX_M);
    event.ascent_m = bounded(message->ascent_m, 0, RACE_DISTANCE_MAX_M);
    event.entrants = (int)lesser(message->entrants, RACE_RIDERS_MAX);
    event.entered = message->entered;

    const Wire__Setup *setup = message->setup;
    if (!setup)
        return event;
    text_copy_clean(event.course, sizeof event.course, setup->course);
    event.laps = (int)bounded(setup->laps, 1, LAPS_MAX);
    event.bots = (int)lesser(setup->bots, BOTS_MAX);
    event.level = (int)bounded(setup->level, LEVEL_MIN, LEVEL_MAX);
    Weather weather = wire_to_weather(setup->weather);
    if (weather_check(&weather, NULL))
        event.weather = weather;
    return event;
}

static int list_length(size_t count)
{
    enum { LIST_MAX = 100000 };
    return count < LIST_MAX ? (int)count : LIST_MAX;
}

bool answer_read(const Wire__Reply *reply, LinkAnswer *answer, Error *err)
{
    switch (reply->body_case) {
    case WIRE__REPLY__BODY_LOGINS:
        answer->login_count = list_length(reply->logins->n_logins);
        answer->logins = memory_zeroed(answer->login_count, sizeof *answer->logins);
        for (int i = 0; i < answer->login_count; i++)
            answer->logins[i] = read_login(reply->logins->logins[i]);
        return true;
    case WIRE__REPLY__BODY_COURSES:
        answer->course_count = list_length(reply->courses->n_courses);
        answer->courses = memory_zeroed(answer->course_count, sizeof *answer->courses);
        for (int i = 0; i < answer->course_count; i++)
            answer->courses[i] = read_course(reply->courses->courses[i]);
        return true;
    case WIRE__REPLY__BODY_EVENTS:
        answer->event_count = list_length(reply->events->n_events);
        answer->events = memory_zeroed(answer->event_count, sizeof *answer->events);
        for (int i = 0; i < answer->event_count; i++)
            answer->events[i] = answer_read_event(reply->events->events[i]);
        return true;
    case WIRE__REPLY__BODY_COURSE:
        answer->course = wire_to_course(reply->course, err);
        return answer->course != NULL;
    case WIRE__REPLY__BODY_RESULTS:
        answer->event = answer_read_event(reply->results->event);
        answer->results = wire_to_results(reply->results, &answer->result_count);
        return true;
    default:
        return true;
    }
}

void answer_free(LinkAnswer *answer)
{
    free(answer->logins);
    free(answer->courses);
    free(answer->events);
    course_destroy(answer->course);
    free(answer->results);
    *answer = (LinkAnswer){0};
}
