#include "server/club/rating.h"

#include "common/base/clock.h"
#include "common/base/maths.h"
#include "server/store/form_rows.h"

#include <math.h>

static const double FLOOR_SHARE = 0.9;
static const double MOST_FOR_A_RACE = 40;
static const double TEN_TO_ONE_POINTS = 200; /* the lead that wins ten times for each loss */

static const struct {
    int from_points;
    double usual_wkg;
} bands[CATEGORY_COUNT + 1] = {[1] = {1000, 4.3}, {800, 3.6}, {625, 2.85}, {0, 2.1}};

int rating_category(int points)
{
    int category = 1;
    while (category < CATEGORY_COUNT && points < bands[category].from_points)
        category++;
    return category;
}

double rating_usual_wkg(int category)
{
    return bands[category].usual_wkg;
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
    rating->category = rating_category(rating->points);
    return true;
}

/* Giving up or being disqualified is a loss, or else nobody need ever lose. */
static bool is_rated(const ResultRow *row)
{
    const Result *result = &row->result;
    return row->rating > 0 && result->from_trainer && !result->late && result->status != RESULT_DNS;
}

/* As in Elo's system, with every rival in the pen as one game. A handicap makes everybody equal, so
 * its winners start further back next time. */
void rating_weigh(const Event *event, ResultRow *rows, int count)
{
    bool counts = event->state == EVENT_FINISHED && !event->host && event->time_scale == 1;
    for (ResultRow *row = rows; row < rows + count; row++) {
        double surprise = 0;
        int rivals = 0;
        for (const ResultRow *other = rows; counts && is_rated(row) && other < rows + count;
             other++) {
            if (other == row || !is_rated(other) || other->result.category != row->result.category)
                continue;
            bool is_draw = row->result.position == other->result.position;
            bool has_won = row->result.position && (!other->result.position ||
                                                    row->result.position < other->result.position);
            double lead = event->setup.format == FORMAT_HANDICAP ? 0 : row->rating - other->rating;
            surprise += (is_draw ? 0.5 : has_won) - 1 / (1 + pow(10, -lead / TEN_TO_ONE_POINTS));
            rivals++;
        }
        row->rating_change = rivals ? (int)lround(MOST_FOR_A_RACE * surprise / rivals) : 0;
    }
}
