#include "server/club/start_list.h"

#include "common/base/maths.h"
#include "common/base/memory.h"
#include "server/club/rating.h"
#include "server/sim/physics.h"

#include <math.h>
#include <stdlib.h>

enum { PREDICTION_STEPS = 100, GAP_STEP_S = 10 };

static const double IN_A_GROUP = 0.85; /* of the drag alone, for riders who take turns */
static const double CORNERING_MPS = 20;

static int bot_category(const Setup *setup, int index)
{
    return setup->categories ? 1 + index * CATEGORY_COUNT / setup->bots : 0;
}

Entrant start_list_bot(const Setup *setup, int index, const Course *course)
{
    Setup own = *setup;
    if (setup->categories)
        own.wkg = rating_usual_wkg(bot_category(setup, index));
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

/* So that all would reach the line together. Rounding makes groups of those who are alike. */
static void set_handicaps(Starter *list, int count, const Event *event, const Course *course)
{
    int weakest = INT32_MAX;
    for (int i = 0; i < count; i++)
        weakest = (int)lesser(weakest, list[i].entry.rating);
    double longest_s = predict_s(event, course, weakest);
    for (int i = 0; i < count; i++) {
        double gap_s = longest_s - predict_s(event, course, list[i].entry.rating);
        list[i].gate.start_s = (int)lesser(GAP_STEP_S * round(gap_s / GAP_STEP_S), START_GAP_MAX_S);
    }
}

/* Bots go first, and then people from the weakest up. */
static void set_intervals(Starter *list, int count, const Setup *setup)
{
    for (int i = 0; i < count; i++) {
        int before = (int)lesser(i, setup->bots);
        for (int other = setup->bots; i >= setup->bots && other < count; other++)
            before += list[other].entry.rating < list[i].entry.rating ||
                      (list[other].entry.rating == list[i].entry.rating && other < i);
        list[i].gate.start_s = (int)lesser(before * setup->interval_s, START_GAP_MAX_S);
    }
}

/* The strongest first, so that pens seldom meet. An empty one is not waited for. */
static void set_pens(Starter *list, int count)
{
    int start_s = 0;
    for (int category = 1; category <= CATEGORY_COUNT; category++) {
        bool is_used = false;
        for (int i = 0; i < count; i++)
            if (list[i].gate.category == category) {
                list[i].gate.start_s = start_s;
                is_used = true;
            }
        start_s += is_used * PEN_INTERVAL_S;
    }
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
        Entrant bot = start_list_bot(setup, i, course);
        list[i].entry.rating = (int)lround(RATING_PER_WKG * bot.ftp_w / bot.mass_kg);
        list[i].gate.category = bot_category(setup, i);
        race_bot_name(setup->seed, i, list[i].entry.name);
    }
    for (int i = 0; i < people; i++) {
        int category =
            entries[i].category ? entries[i].category : rating_category(entries[i].rating);
        list[setup->bots + i] =
            (Starter){entries[i], {.category = setup->categories ? category : 0}};
    }
    free(entries);
    if (setup->format == FORMAT_HANDICAP)
        set_handicaps(list, *count, event, course);
    else if (setup->format == FORMAT_TIME_TRIAL)
        set_intervals(list, *count, setup);
    else
        set_pens(list, *count);
    for (int i = 0; i < *count; i++)
        if (list[i].entry.has_own_start)
            list[i].gate.start_s = list[i].entry.start_s;
    return list;
}
