#include "server/club/start_list.h"

#include "common/base/maths.h"
#include "common/base/memory.h"
#include "server/club/event_teams.h"
#include "server/club/rating.h"
#include "server/club/waves.h"
#include "server/sim/physics.h"

#include <math.h>
#include <stdlib.h>

enum { PREDICTION_STEPS = 100, GAP_STEP_S = 10, SLOW_RATING = 500 };

static const double IN_A_GROUP = 0.85; /* of the drag alone, for riders who take turns */
static const double CORNERING_MPS = 20;

/* A team of bots stays in one pen. */
static int bot_category(const Event *event, int index)
{
    const Setup *setup = &event->setup;
    int units = setup->team_size ? event_teams_of_bots(setup) : setup->bots;
    int unit = setup->team_size ? index / setup->team_size : index;
    return setup->categories ? 1 + unit * event->pens.count / units : 0;
}

Entrant start_list_bot(const Event *event, int index, const Course *course)
{
    Setup own = event->setup;
    if (own.categories)
        own.wkg = rating_usual_wkg(&event->pens, bot_category(event, index));
    return race_bot(&own, index, course);
}

/* Predicted for a standard body, so that a handicap neither reveals a rider's weight nor changes
 * when they edit it. */
static double predict_s(const Event *event, const Course *course, int rating)
{
    Entrant rider = race_person(&BODY_DEFAULT, course);
    Resistance load = {.mass_kg = rider.mass_kg + rider.bike_mass_kg,
                       .drag_area_m2 = IN_A_GROUP * rider.drag_area_m2,
                       .density_kgm3 = race_air(&event->setup.weather, course).density_kgm3};
    double power_w = rider.mass_kg * rating / RATING_PER_WKG, time_s = 0;
    double step_m = course->length_m / PREDICTION_STEPS;
    for (int step = 0; step < PREDICTION_STEPS; step++) {
        CoursePoint from = course_at(course, step * step_m);
        double rise_m = course_at(course, (step + 1) * step_m).elevation_m - from.elevation_m;
        load.weight_share =
            physics_weight_share(rise_m / step_m, surface_rolling_resistance(from.surface));
        time_s += step_m / clamp(physics_steady_speed_mps(&load, power_w), 0.5, CORNERING_MPS);
    }
    return time_s * event->setup.laps;
}

/* A place in a list, and what it is sorted by. */
typedef struct {
    int64_t key;
    int index;
} Keyed;

static int compare_keys(const void *left, const void *right)
{
    const Keyed *a = left, *b = right;
    return a->key != b->key ? (a->key < b->key ? -1 : 1) : a->index - b->index;
}

/* The weakest first. Release it with free(). */
static Keyed *sort_by_rating(const Starter *list, int count)
{
    Keyed *order = memory_zeroed(count, sizeof *order);
    for (int i = 0; i < count; i++)
        order[i] = (Keyed){list[i].entry.rating, i};
    qsort(order, count, sizeof *order, compare_keys);
    return order;
}

/* So that all would reach the line together. Rounding makes groups of those who are alike. */
static void set_handicaps(Starter *list, int count, const Event *event, const Course *course)
{
    Keyed *order = sort_by_rating(list, count);
    double longest_s = 0, own_s = 0;
    for (int i = 0; i < count; i++) {
        if (i == 0 || order[i].key != order[i - 1].key)
            own_s = predict_s(event, course, (int)order[i].key);
        longest_s = i == 0 ? own_s : longest_s;
        list[order[i].index].gate.start_s =
            (int)lesser(GAP_STEP_S * round((longest_s - own_s) / GAP_STEP_S), START_GAP_MAX_S);
    }
    free(order);
}

/* Where one at a time would take too long, several start at once. */
static int start_in_turn_s(int before, int count, const Setup *setup)
{
    int turns = 1 + START_GAP_MAX_S / (int)greater(setup->interval_s, 1);
    return before / ((count + turns - 1) / turns) * setup->interval_s;
}

/* Bots go first, and then people from the weakest up. */
static void set_intervals(Starter *list, int count, const Setup *setup)
{
    int bots = setup->bots;
    Keyed *people = sort_by_rating(list + bots, count - bots);
    for (int i = 0; i < count; i++)
        list[i < bots ? i : bots + people[i - bots].index].gate.start_s =
            start_in_turn_s(i, count, setup);
    free(people);
}

typedef struct {
    int number, riders, total_rating;
    bool has_people, has_own_start;
    int start_s;
} TeamStart;

static int compare_team_starts(const void *left, const void *right)
{
    const TeamStart *a = left, *b = right;
    int stronger = a->has_people ? a->total_rating / a->riders - b->total_rating / b->riders : 0;
    return a->has_people != b->has_people ? a->has_people - b->has_people
           : stronger                     ? stronger
                                          : a->number - b->number;
}

/* The same by teams' mean ratings. A start that was set for one rider is their whole team's. */
static void set_team_intervals(Starter *list, int count, const Setup *setup)
{
    TeamStart *teams = memory_zeroed(count, sizeof *teams);
    int *starts_s = memory_zeroed(count + 1, sizeof *starts_s), team_count = 0;
    for (const Starter *starter = list; starter < list + count; starter++) {
        TeamStart *team = &teams[starter->team.number - 1];
        team_count = (int)greater(team_count, starter->team.number);
        team->number = starter->team.number;
        team->riders++;
        team->total_rating += starter->entry.rating;
        team->has_people |= starter->entry.account != 0;
        team->has_own_start |= starter->entry.has_own_start;
        team->start_s = (int)greater(team->start_s, starter->entry.start_s);
    }
    qsort(teams, team_count, sizeof *teams, compare_team_starts);
    for (int i = 0; i < team_count; i++)
        starts_s[teams[i].number] =
            teams[i].has_own_start ? teams[i].start_s : start_in_turn_s(i, team_count, setup);
    for (Starter *starter = list; starter < list + count; starter++) {
        starter->gate.start_s = starts_s[starter->team.number];
        starter->entry.has_own_start = false;
    }
    free(starts_s);
    free(teams);
}

static void set_together(Starter *list, int count, const Event *event, const Course *course)
{
    bool has_waves =
        waves_plan(list, count, &event->setup, course, predict_s(event, course, SLOW_RATING));
    for (int i = 0; i < count; i++)
        list[i].is_in_a_wave = has_waves;
}

static void set_starts(Starter *list, int count, const Event *event, const Course *course)
{
    switch (FORMATS[event->setup.format].start) {
    case START_TOGETHER:
        set_together(list, count, event, course);
        break;
    case START_RIDERS_APART:
        set_intervals(list, count, &event->setup);
        break;
    case START_TEAMS_APART:
        set_team_intervals(list, count, &event->setup);
        break;
    case START_WEAKEST_FIRST:
        set_handicaps(list, count, event, course);
        break;
    }
    for (int i = 0; i < count; i++)
        if (list[i].entry.has_own_start)
            list[i].gate.start_s = list[i].entry.start_s;
}

/* For each, the index of the first of their team. Release it with free(). */
static int *find_first_mates(const Starter *people, int count)
{
    Keyed *order = memory_zeroed(count, sizeof *order);
    int *firsts = memory_zeroed(count, sizeof *firsts);
    for (int i = 0; i < count; i++)
        order[i] = (Keyed){people[i].entry.membership.id, i};
    qsort(order, count, sizeof *order, compare_keys);
    for (int i = 0; i < count; i++) {
        bool follows = i > 0 && order[i].key && order[i].key == order[i - 1].key;
        firsts[order[i].index] = follows ? firsts[order[i - 1].index] : order[i].index;
    }
    free(order);
    return firsts;
}

static void set_teams(Starter *people, int count, const Setup *setup)
{
    int last_number = event_teams_of_bots(setup), *firsts = find_first_mates(people, count);
    for (int i = 0; i < count; i++) {
        const EntryRow *entry = &people[i].entry;
        if (firsts[i] < i)
            people[i].team = people[firsts[i]].team;
        else if (entry->membership.id || setup_gives_everybody_a_team(setup))
            people[i].team =
                event_team_of_person(&entry->membership, entry->name, (TeamNumber)++last_number);
    }
    free(firsts);
}

int start_list_category(const EntryRow *entry, const Event *event)
{
    int category = entry->category ? (int)lesser(entry->category, event->pens.count)
                                   : categories_for_rating(&event->pens, entry->rating);
    return event->setup.categories ? category : 0;
}

Starter *start_list(Store *store, const Event *event, const Course *course, int *count, Error *err)
{
    const Setup *setup = &event->setup;
    int people;
    EntryRow *entries = store_list_entries(store, event->id, &people, err);
    if (!entries)
        return NULL;
    *count = setup->bots + people;
    Starter *list = memory_zeroed(*count, sizeof *list);
    for (int i = 0; i < setup->bots; i++) {
        Entrant bot = start_list_bot(event, i, course);
        list[i].entry.rating = (int)lround(RATING_PER_WKG * bot.ftp_w / bot.mass_kg);
        list[i].gate.category = bot_category(event, i);
        list[i].team = event_team_of_bot(setup, i);
        race_bot_name(setup->seed, i, list[i].entry.name);
    }
    for (int i = 0; i < people; i++)
        list[setup->bots + i] =
            (Starter){entries[i], {.category = start_list_category(&entries[i], event)}};
    free(entries);
    set_teams(list + setup->bots, people, setup);
    set_starts(list, *count, event, course);
    return list;
}
