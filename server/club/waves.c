#include "server/club/waves.h"

#include "common/base/maths.h"
#include "common/base/memory.h"

#include <math.h>
#include <stdlib.h>

enum { INTERVAL_STEP_S = 10, ROLL_OUT_S = 20 };

typedef struct {
    int index, category, team;
    int rating, mates; /* of the team's part in this category; the rating is its mean */
    int wave;
} Seed;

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

static int order_by_team(const void *left, const void *right)
{
    const Seed *a = left, *b = right;
    return a->category != b->category ? a->category - b->category
           : a->team != b->team       ? a->team - b->team
                                      : a->index - b->index;
}

static int order_by_strength(const void *left, const void *right)
{
    const Seed *a = left, *b = right;
    return a->category == b->category && a->rating != b->rating ? b->rating - a->rating
                                                                : order_by_team(a, b);
}

static bool are_mates(const Seed *a, const Seed *b)
{
    return a == b || (a->team && a->team == b->team && a->category == b->category);
}

/* By category, and then from the strongest, with team-mates side by side. */
static Seed *seed(const Starter *list, int count)
{
    Seed *seeds = memory_zeroed(count, sizeof *seeds);
    for (int i = 0; i < count; i++)
        seeds[i] = (Seed){i, list[i].gate.category, list[i].team.number, list[i].entry.rating};
    qsort(seeds, count, sizeof *seeds, order_by_team);
    for (int first = 0, end = 0; first < count; first = end) {
        int64_t total = 0;
        for (; end < count && are_mates(&seeds[first], &seeds[end]); end++)
            total += seeds[end].rating;
        for (int i = first; i < end; i++) {
            seeds[i].mates = end - first;
            seeds[i].rating = (int)(total / (end - first));
        }
    }
    qsort(seeds, count, sizeof *seeds, order_by_strength);
    return seeds;
}

/* How many of the `left` riders of a category the next wave takes. Waves are about even, so that
 * the last has wheels to follow too. Only a team that is larger than a wave is split. */
static int next_wave_size(const Seed *seeds, int left, int most)
{
    int waves = (left + most - 1) / most, even = (left + waves - 1) / waves, size = 0;
    while (size < even) {
        int more = seeds[size].mates > most ? 1 : seeds[size].mates;
        if (size + more > most)
            break;
        size += more;
    }
    return size;
}

/* Returns the number of waves. */
static int cut_into_waves(Seed *seeds, int count, int most)
{
    int wave = 0;
    for (int first = 0, category_end = 0; first < count; wave++) {
        while (category_end < count && seeds[category_end].category == seeds[first].category)
            category_end++;
        for (int size = next_wave_size(&seeds[first], category_end - first, most); size > 0; size--)
            seeds[first++].wave = wave;
    }
    return wave;
}

/* Riders who are moving need twice the room that they take on the grid, so on a short loop a wave
 * waits until earlier ones have finished. */
static bool set_waves(Starter *list, int count, const Course *course, double ride_s)
{
    int room = course->loop ? clamp_int(race_grid_size(course) / 2, 1, RACE_RIDERS_MAX) : count;
    int most = (int)lesser(WAVE_ROWS * race_grid_columns(course), lesser(room, GRID_PEOPLE_MAX));
    int waves_at_once = room / most;
    Seed *seeds = seed(list, count);
    int waves = cut_into_waves(seeds, count, most);
    double clear_s = count <= room ? 0 : (ride_s + ROLL_OUT_S) / waves_at_once;
    double interval_s = greater(INTERVAL_STEP_S * ceil(clear_s / INTERVAL_STEP_S), PEN_INTERVAL_S);
    bool is_in_time = (waves - 1) * interval_s <= START_GAP_MAX_S;
    for (int i = 0; is_in_time && i < count; i++)
        list[seeds[i].index].gate.start_s = (int)(seeds[i].wave * interval_s);
    free(seeds);
    return is_in_time;
}

bool waves_plan(Starter *list, int count, const Setup *setup, const Course *course, double ride_s)
{
    ScoreRule score = FORMATS[setup->format].score;
    bool may_have_waves = (score == SCORE_TIME || score == SCORE_POINTS) && !setup->minutes;
    bool fits_road = count <= race_grid_size(course);
    bool fits_grid = fits_road && count - setup->bots <= GRID_PEOPLE_MAX;
    if (!fits_grid && may_have_waves && set_waves(list, count, course, ride_s))
        return true;
    if (fits_road)
        set_pens(list, count);
    return false;
}
