#include "tests/support/team_trials.h"

#include "common/base/memory.h"
#include "server/bots/bot.h"
#include "server/bots/team_pace.h"
#include "server/bots/team_triallist.h"
#include "tests/support/nights.h"
#include "tests/support/statistics.h"

#include <stdlib.h>

enum { FIELD = 20, TEAM = 4 };

static const double LEVEL_3_WKG = 3.2, RESTS_BELOW_S = 4, LONGEST_S = 4 * 3600;

/* ---- A time trial ---- */

/* It keeps the bots' waiting, without which a search would spend its rides on broken teams. */
static void impose(Rotation *rotation, const FixedRotation *fixed, double mean_w)
{
    for (int i = 0; i < TRIAL_RIDERS; i++) {
        Station *station = &rotation->stations[i];
        double slope = clamp(rotation->contest->bunch->riders[i].stretch->grade / 0.04, -1, 1);
        station->turn_s = fixed->turn_s[i];
        station->pull_w = fixed->effort[i] * mean_w * (1 + fixed->more_uphill * slope);
        station->is_resting = fixed->turn_s[i] < RESTS_BELOW_S;
        station->is_spent = false;
    }
}

/* Returns their mean threshold. */
static double line_up(TeamTrialPlan plan, Bunch *bunch, Bot *bots, Rotation *rotation)
{
    double total_w = 0;
    for (int i = 0; i < TRIAL_RIDERS; i++) {
        Entrant body = race_bot(&(Setup){.seed = plan.seed, .wkg = LEVEL_3_WKG}, i, plan.course);
        const Rider *rider =
            bunch_add(bunch, &(Physique){body.mass_kg + body.bike_mass_kg, body.drag_area_m2,
                                         body.ftp_w, body.reserve_j});
        bot_init(&bots[i], rider,
                 (BotKind){MODEL_RACE, body.character, body.sprint_w, body.mass_kg},
                 random_stream(plan.seed + (plan.riding << 32), i + 1));
        bunch_hold(bunch, i, i * bunch->grid_columns);
        bunch_join_party(bunch, i, 0);
        rotation_enter(rotation, i, false);
        total_w += body.ftp_w;
    }
    bunch_rank(bunch);
    for (int i = 0; i < TRIAL_RIDERS; i++)
        bunch_release(bunch, i, 0, false);
    return total_w / TRIAL_RIDERS;
}

double team_trial_time_s(TeamTrialPlan plan, const FixedRotation *fixed)
{
    Air air = race_air(&WEATHER_DEFAULT, plan.course);
    Bunch *bunch = bunch_create(plan.course, &air, TRIAL_RIDERS);
    Contest contest = {bunch, road_book_create(plan.course, &bunch->road), air,
                       plan.course->length_m * plan.laps};
    contest.finish_s = road_book_time_s(&contest.book, contest.finish_m);
    Rotation *rotation = rotation_create(&contest, TRIAL_RIDERS);
    contest.rotation = rotation;
    Bot *bots = memory_zeroed(TRIAL_RIDERS, sizeof *bots);
    BtTree tree;
    bt_compile(&tree, team_triallist_tree());
    double mean_w = line_up(plan, bunch, bots, rotation), time_s = 0;
    while (bunch->parties[0].standings.count > 0 && bunch->tick < LONGEST_S * TICK_HZ) {
        if (bunch->tick % ROTATION_PERIOD == 0) {
            team_pace_plan(rotation, 0);
            if (fixed)
                impose(rotation, fixed, mean_w);
            rotation_review(rotation, 0);
        }
        for (int i = 0; i < TRIAL_RIDERS; i++)
            if (bunch->riders[i].racing)
                bot_step(&tree, &(BtAgent){&bots[i], &bunch->riders[i], i, &contest});
        bunch_step(bunch);
        for (Rider *rider = bunch->riders; rider < bunch->riders + TRIAL_RIDERS; rider++)
            if (rider->racing && rider->distance_m >= contest.finish_m) {
                time_s = bunch_crossing_time_s(bunch, rider, contest.finish_m);
                rider->racing = false;
            }
        bunch_rank(bunch);
    }
    time_s = bunch->parties[0].standings.count > 0 ? LONGEST_S : time_s;
    free(bots);
    rotation_destroy(rotation);
    road_book_free(&contest.book);
    bunch_destroy(bunch);
    return time_s;
}

static FixedRotation equal_turns(double turn_s, double effort)
{
    return (FixedRotation){{turn_s, turn_s, turn_s, turn_s}, {effort, effort, effort, effort}};
}

FixedRotation team_trial_equal_turns(TeamTrialPlan plan, double turn_s)
{
    FixedRotation best = {0};
    double best_s = INFINITY;
    for (int step = 0; step <= 10; step++) {
        FixedRotation fixed = equal_turns(turn_s, 1.1 + 0.04 * step);
        double time_s = team_trial_time_s(plan, &fixed);
        if (time_s < best_s) {
            best_s = time_s;
            best = fixed;
        }
    }
    return best;
}

/* One rider's turn or effort, everybody's, or the slopes. */
static FixedRotation varied(FixedRotation fixed, Random *random, double boldness)
{
    int what = random_below(random, 8), who = random_below(random, TRIAL_RIDERS);
    double change = boldness * random_between(random, -1, 1);
    for (int i = 0; i < TRIAL_RIDERS; i++) {
        if ((what <= 2 && i == who) || what == 3)
            fixed.turn_s[i] = clamp(fixed.turn_s[i] + change * (8 + fixed.turn_s[i]), 0, 180);
        if ((what == 4 && i == who) || what == 5 || what == 6)
            fixed.effort[i] += 0.12 * change;
    }
    fixed.more_uphill += what == 7 ? 0.25 * change : 0;
    return fixed;
}

double team_trial_best_fixed_s(TeamTrialPlan plan, int rides)
{
    FixedRotation best = team_trial_equal_turns(plan, 30);
    double best_s = team_trial_time_s(plan, &best);
    Random random = random_stream(plan.seed, 0);
    for (int ride = 0; ride < rides; ride++) {
        double boldness = lerp(1, 0.25, (double)ride / rides);
        FixedRotation fixed = varied(best, &random, boldness);
        if (ride % 2)
            fixed = varied(fixed, &random, boldness);
        double time_s = team_trial_time_s(plan, &fixed);
        if (time_s < best_s) {
            best_s = time_s;
            best = fixed;
        }
    }
    return best_s;
}

/* ---- A lead-out ---- */

typedef struct {
    const Course *course;
    int laps;
    uint64_t first_seed;
    bool *won; /* alone, and then led out, for each seed */
} LeadOutSeries;

static void race_for_a_sprinter(void *context, int number)
{
    const LeadOutSeries *series = context;
    Setup setup = {
        .seed = series->first_seed + number / 2, .laps = series->laps, .wkg = LEVEL_3_WKG};
    int sprinter = (int)(setup.seed % FIELD);
    while (race_bot(&setup, sprinter, series->course).character != CHARACTER_SPRINTER)
        sprinter = (sprinter + 1) % FIELD;
    Race *race = night_create(series->course, setup);
    for (int i = 0; i < FIELD; i++)
        night_bot(race, LEVEL_3_WKG,
                  (Gate){.team = number % 2 && (i - sprinter + FIELD) % FIELD < TEAM});
    tell(race, INPUT_GUN, 0);
    while (race_outcome_count(race) == 0)
        race_step(race);
    series->won[number] = race_outcome(race, 0).rider == sprinter + 1;
    race_destroy(race);
}

LeadOutScore lead_out_score(const Course *course, int laps, uint64_t first_seed, int races)
{
    LeadOutSeries series = {course, laps, first_seed,
                            memory_zeroed(2 * (size_t)races, sizeof(bool))};
    run_on_all_cores(race_for_a_sprinter, &series, 2 * races);
    LeadOutScore score = {0};
    for (int i = 0; i < 2 * races; i++)
        *(i % 2 ? &score.led_out : &score.alone) += series.won[i];
    free(series.won);
    return score;
}
