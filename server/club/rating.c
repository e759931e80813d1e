#include "server/club/rating.h"

#include "common/base/clock.h"
#include "common/base/maths.h"
#include "common/base/memory.h"
#include "server/store/form_rows.h"

#include <math.h>
#include <stdlib.h>

static const double FLOOR_SHARE = 0.9;
static const double MOST_FOR_A_RACE = 40;
static const double TEN_TO_ONE_POINTS = 200; /* the lead that wins ten times for each loss */

double rating_usual_wkg(const Categories *pens, int category)
{
    const double above_the_first_points = 75, below_the_last_points = 100;
    double from = pens->items[category - 1].from_rating;
    double points = category == 1 ? from + above_the_first_points
                    : category == pens->count
                        ? pens->items[category - 2].from_rating - below_the_last_points
                        : (from + pens->items[category - 2].from_rating) / 2;
    return clamp(points / RATING_PER_WKG, WKG_MIN, WKG_MAX);
}

bool rating_of(Store *store, const Account *account, Rating *rating, Error *err)
{
    Form form;
    *rating = (Rating){0};
    if (!body_is_whole(&account->given))
        return true;
    if (!store_get_form(store, account->id, clock_unix_ms() - POWER_REMEMBERED_DAYS * MS_PER_DAY,
                        &form, err))
        return false;
    double wkg = greater(account->body.ftp_w / account->body.mass_kg, form.shown_wkg);
    double power = RATING_STEP_POINTS * floor(round(RATING_PER_WKG * wkg) / RATING_STEP_POINTS);
    rating->floor = (int)lround(FLOOR_SHARE * power);
    rating->points = (int)lround(greater(form.is_rated ? form.points : power, rating->floor));
    rating->category = categories_for_rating(&CATEGORIES_USUAL, rating->points);
    return true;
}

/* Giving up or being disqualified is a loss, or else nobody need ever lose. */
static bool is_rated(const ResultRow *row)
{
    const Result *result = &row->result;
    return row->rating > 0 && result->from_trainer && !result->late && result->status != RESULT_DNS;
}

typedef struct {
    ResultRow *row;
    int key;         /* that they are sorted by */
    double surprise; /* games won, less those expected */
} Rival;

static int compare_rivals(const void *left, const void *right)
{
    const Rival *a = left, *b = right;
    return (a->key > b->key) - (a->key < b->key);
}

/* Sorts them, and returns where each run of equal keys ends. The last is `count`. */
static int *sort_into_runs(Rival *rivals, int count, int *run_count)
{
    qsort(rivals, count, sizeof *rivals, compare_rivals);
    int *ends = memory_zeroed(count, sizeof *ends);
    *run_count = 0;
    for (int end = 1; end <= count; end++)
        if (end == count || rivals[end].key != rivals[end - 1].key)
            ends[(*run_count)++] = end;
    return ends;
}

/* In both of these, each also draws against themselves, which cancels out. */
static void add_wins(Rival *rivals, int count)
{
    for (Rival *rival = rivals; rival < rivals + count; rival++)
        rival->key = rival->row->result.position ? rival->row->result.position : INT32_MAX;
    int runs, *ends = sort_into_runs(rivals, count, &runs);
    for (int run = 0, first = 0; run < runs; first = ends[run++])
        for (int i = first; i < ends[run]; i++)
            rivals[i].surprise += count - ends[run] + 0.5 * (ends[run] - first);
    free(ends);
}

/* Ratings are whole points, so a large field has few that differ. */
static void take_expected_wins(Rival *rivals, int count, bool are_equal)
{
    for (Rival *rival = rivals; rival < rivals + count; rival++)
        rival->key = are_equal ? 0 : rival->row->rating;
    int runs, *ends = sort_into_runs(rivals, count, &runs);
    for (int run = 0, first = 0; run < runs; first = ends[run++]) {
        double expected = 0;
        for (int other = 0, from = 0; other < runs; from = ends[other++]) {
            double lead = rivals[first].key - rivals[from].key;
            expected += (ends[other] - from) / (1 + pow(10, -lead / TEN_TO_ONE_POINTS));
        }
        for (int i = first; i < ends[run]; i++)
            rivals[i].surprise -= expected;
    }
    free(ends);
}

/* As in Elo's system, with every rival in the pen as one game. A handicap makes everybody equal, so
 * its winners start further back next time. */
void rating_weigh(const Event *event, ResultRow *rows, int count)
{
    const FormatRules *format = &FORMATS[event->setup.format];
    bool counts = format->is_rated && event->state == EVENT_FINISHED && !event->host &&
                  event->time_scale == 1;
    for (ResultRow *row = rows; row < rows + count; row++)
        row->rating_change = 0;
    Rival *rivals = memory_zeroed(count, sizeof *rivals);
    for (int category = 0; counts && category <= CATEGORY_COUNT; category++) {
        int rated = 0;
        for (ResultRow *row = rows; row < rows + count; row++)
            if (is_rated(row) && row->result.category == category)
                rivals[rated++] = (Rival){row};
        add_wins(rivals, rated);
        take_expected_wins(rivals, rated, format->start == START_WEAKEST_FIRST);
        for (const Rival *rival = rivals; rated > 1 && rival < rivals + rated; rival++)
            rival->row->rating_change =
                (int)lround(MOST_FOR_A_RACE * rival->surprise / (rated - 1));
    }
    free(rivals);
}
