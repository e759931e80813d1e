#include "server/club/events.h"

#include "common/base/clock.h"
#include "common/base/random.h"
#include "common/base/text.h"
#include "server/club/names.h"
#include "server/race/race.h"

enum { START_LATE_MAX_MS = 60000, START_AHEAD_MAX_YEARS = 10 };

bool event_resolve(Event *event, const Course *course, Error *err)
{
    Setup *setup = &event->setup;
    if (setup->level == 0)
        setup->level = LEVEL_DEFAULT;
    if (setup->seed == 0)
        setup->seed = random_fresh_seed();
    if (!setup_check(setup, err))
        return false;
    if (setup->bots < 0 || setup->bots > HOSTED_BOTS_MAX)
        return error_set(err, ERR_RANGE, "a race has at most %d bots", HOSTED_BOTS_MAX);
    if (setup->bots >= race_grid_size(course))
        return error_set(err, ERR_RANGE, "only %d riders fit on this loop, so at most %d bots",
                         race_grid_size(course), race_grid_size(course) - 1);
    setup->laps = race_laps(setup, course);
    if (!course_resolve_laps(course, &setup->laps, err))
        return false;
    text_copy(event->course_name, sizeof event->course_name, course->name);
    event->distance_m = course->length_m * setup->laps;
    event->ascent_m = course_summarise(course).ascent_m * setup->laps;
    return true;
}

static bool check_start(int64_t start_ms, Error *err)
{
    char start[CLOCK_TEXT_SIZE];
    int64_t now_ms = clock_unix_ms();
    if (start_ms < now_ms - START_LATE_MAX_MS)
        return error_set(err, ERR_RANGE, "the start, %s, is in the past",
                         clock_format_iso(start, start_ms));
    if (start_ms > now_ms + START_AHEAD_MAX_YEARS * 366 * MS_PER_DAY)
        return error_set(err, ERR_RANGE, "the start may be at most %d years away",
                         START_AHEAD_MAX_YEARS);
    return true;
}

bool event_create(Store *store, Event *event, const char *name, const Course *course, Error *err)
{
    if (event->setup.bots_wait || event->setup.model != MODEL_RACE)
        return error_set(err, ERR_RANGE, "bots that wait, and the paper's, are for training only");
    if (!name_tidy(event->name, EVENT_NAME_LENGTH_MAX, name, "an event's name", err) ||
        !check_start(event->start_ms, err) || !event_resolve(event, course, err) ||
        !store_begin(store, err))
        return false;
    bool ok = (event->course || store_add_course(store, course, NULL, &event->course, err)) &&
              store_add_event(store, event, err);
    return store_end(store, ok, err);
}
