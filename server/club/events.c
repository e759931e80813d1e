#include "server/club/events.h"

#include "common/base/clock.h"
#include "common/base/random.h"
#include "common/base/text.h"
#include "server/club/catalogue.h"
#include "server/club/names.h"
#include "server/club/parts.h"
#include "server/club/rating.h"
#include "server/club/standings.h"
#include "server/race/race.h"
#include "server/store/event_rows.h"

#include <stdlib.h>

enum { START_LATE_MAX_MS = 60000, START_AHEAD_MAX_YEARS = 10 };
enum { QUICK_RACES_MAX = 2, QUICK_RACES_A_CLUB_MAX = 20, QUICK_AHEAD_MAX_MS = 3600 * 1000 };

Event event_for_training(const Setup *setup)
{
    return (Event){
        .kind = KIND_TRAINING, .name = "Training", .setup = *setup, .entrants = 1, .entered = true};
}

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
    event->lines = race_timing_lines(setup, course, setup->laps);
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
    Round *rounds = store_list_rounds(store, series, &count, err);
    if (!rounds)
        return false;
    free(rounds);
    return count + wanted <= ROUNDS_MAX ||
           error_set(err, ERR_RANGE, "there can be at most %d rounds", ROUNDS_MAX);
}

/* Each round has other bots. */
static bool add_rounds(Store *store, Event *first, const char *name, const EventPlan *plan,
                       Error *err)
{
    for (size_t i = 0; i <= plan->later_count; i++) {
        char numbered[2 * EVENT_NAME_SIZE];
        Event round = *first;
        round.start_ms = i ? plan->later_starts_ms[i - 1] : first->start_ms;
        round.setup.seed += i;
        text_format(numbered, sizeof numbered, "%s, round %zu", name, i + 1);
        if (!name_tidy(round.name, EVENT_NAME_LENGTH_MAX, plan->later_count ? numbered : name,
                       "an event's name", err) ||
            !check_start(round.start_ms, err) || !store_add_event(store, &round, err))
            return false;
        if (i == 0)
            *first = round;
    }
    return true;
}

static bool store_plan(Store *store, const EventPlan *plan, const Course *course, Event *event,
                       Error *err)
{
    char tidy[EVENT_NAME_SIZE];
    if (event->setup.bots_wait || event->setup.model != MODEL_RACE)
        return error_set(err, ERR_RANGE, "bots that wait, and the paper's, are for training only");
    if (event->setup.company || event->setup.reversed || event->setup.from_m != 0)
        return error_set(err, ERR_RANGE,
                         "company, reversing and a later start are for training only");
    if (!name_tidy(tidy, EVENT_NAME_LENGTH_MAX, plan->name, "an event's name", err) ||
        !check_room_in_series(store, event->series, plan->later_count + 1, err) ||
        !event_resolve(event, course, err) || !store_begin(store, err))
        return false;
    bool ok = (event->course || store_add_course(store, course, NULL, &event->course, err)) &&
              add_rounds(store, event, tidy, plan, err);
    return store_end(store, ok, err);
}

static bool check_quick_race(Store *store, const EventPlan *plan, Error *err)
{
    int own, all;
    if (plan->series[0] || plan->later_count || plan->course)
        return error_set(err, ERR_RANGE, "a quick race is one race, on one of the club's courses");
    if (plan->start_ms > clock_unix_ms() + QUICK_AHEAD_MAX_MS)
        return error_set(err, ERR_RANGE, "a quick race starts within the hour");
    if (plan->setup.bots > QUICK_BOTS_MAX)
        return error_set(err, ERR_RANGE, "a quick race has at most %d bots", QUICK_BOTS_MAX);
    if (!store_count_hosted(store, plan->host, &own, &all, err))
        return false;
    if (own >= QUICK_RACES_MAX)
        return error_set(err, ERR_CONFLICT,
                         "you have %d quick races open already; wait for one to end", own);
    return all < QUICK_RACES_A_CLUB_MAX ||
           error_set(err, ERR_BUSY, "the club has %d quick races open; join one of those", all);
}

bool club_create_event(Club *club, const EventPlan *plan, Event *event, Error *err)
{
    Series series = {0};
    if ((plan->host && !check_quick_race(club->store, plan, err)) ||
        (plan->series[0] && !club_find_series(club, plan->series, &series, err)))
        return false;
    *event = (Event){
        .start_ms = plan->start_ms, .setup = plan->setup, .series = series.id, .host = plan->host};
    Course *named =
        plan->course ? NULL : club_load_course(club, plan->course_name, &event->course, err);
    const Course *course = named ? named : plan->course;
    bool ok = course && store_plan(club->store, plan, course, event, err);
    course_destroy(named);
    if (ok && club->races)
        races_reschedule(club->races);
    return ok;
}

bool club_get_event(Club *club, EventId id, AccountId asking, Event *event, Error *err)
{
    return store_get_event(club->store, id, asking, event, err);
}

bool club_get_calendar(Club *club, AccountId asking, int past_max, Calendar *calendar, Error *err)
{
    Account account;
    *calendar = (Calendar){0};
    return store_get_account(club->store, asking, &account, err) &&
           (!account.id || rating_of(club->store, &account, &calendar->rating, err)) &&
           (calendar->events =
                store_list_events(club->store, asking, past_max, &calendar->count, err));
}
