#include "server/club/events.h"

#include "common/base/clock.h"
#include "common/base/random.h"
#include "common/base/text.h"
#include "server/club/names.h"
#include "server/race/race.h"
#include "server/race/timing.h"
#include "server/store/series_rows.h"

#include <stdlib.h>

enum { START_LATE_MAX_MS = 60000, START_AHEAD_MAX_YEARS = 10 };

bool event_resolve(Event *event, const Course *course, Error *err)
{
    Setup *setup = &event->setup;
    if (setup->level == 0)
        setup->level = LEVEL_DEFAULT;
    if (setup->seed == 0)
        setup->seed = random_fresh_seed();
    if (setup->company != COMPANY_RACE) {
        setup->minutes =
            setup->minutes && setup->company != COMPANY_WORKOUT ? setup->minutes : MINUTES_MAX;
        setup->model = MODEL_RACE;
    }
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
    if (setup->format == FORMAT_TIME_TRIAL && setup->interval_s == 0)
        setup->interval_s = INTERVAL_USUAL_S;
    event->lines = timing_lines(setup, course, setup->laps);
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

static bool check_room_in_series(Store *store, int64_t series, size_t wanted, Error *err)
{
    int count;
    EventId *rounds = store_list_rounds(store, series, &count, err);
    if (!rounds)
        return false;
    free(rounds);
    return count + wanted <= ROUNDS_MAX ||
           error_set(err, ERR_RANGE, "there can be at most %d rounds", ROUNDS_MAX);
}

/* Each round has other bots. */
static bool add_rounds(Store *store, Event *first, const char *name, LaterStarts later, Error *err)
{
    for (size_t i = 0; i <= later.count; i++) {
        char numbered[2 * EVENT_NAME_SIZE];
        Event round = *first;
        round.start_ms = i ? later.starts_ms[i - 1] : first->start_ms;
        round.setup.seed += i;
        text_format(numbered, sizeof numbered, "%s, round %zu", name, i + 1);
        if (!name_tidy(round.name, EVENT_NAME_LENGTH_MAX, later.count ? numbered : name,
                       "an event's name", err) ||
            !check_start(round.start_ms, err) || !store_add_event(store, &round, err))
            return false;
        if (i == 0)
            *first = round;
    }
    return true;
}

bool event_create(Store *store, Event *event, const char *name, const Course *course,
                  LaterStarts later, Error *err)
{
    char tidy[EVENT_NAME_SIZE];
    if (event->setup.bots_wait || event->setup.model != MODEL_RACE)
        return error_set(err, ERR_RANGE, "bots that wait, and the paper's, are for training only");
    if (event->setup.company || event->setup.reversed || event->setup.from_m != 0)
        return error_set(err, ERR_RANGE,
                         "company, reversing and a later start are for training only");
    if (!name_tidy(tidy, EVENT_NAME_LENGTH_MAX, name, "an event's name", err) ||
        !check_room_in_series(store, event->series, later.count + 1, err) ||
        !event_resolve(event, course, err) || !store_begin(store, err))
        return false;
    bool ok = (event->course || store_add_course(store, course, NULL, &event->course, err)) &&
              add_rounds(store, event, tidy, later, err);
    return store_end(store, ok, err);
}
