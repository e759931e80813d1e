#include "tests/support/duel.h"

#include "common/base/maths.h"
#include "common/base/memory.h"
#include "server/bots/basics.h"
#include "server/bots/judgement.h"
#include "server/bots/line_sprints.h"
#include "server/bots/moves.h"
#include "server/bots/racer.h"
#include "server/bots/turns.h"
#include "server/race/referee.h"
#include "tests/support/statistics.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

enum { RIDERS = 8 };

#define SETTING(member) offsetof(Tactic, member)

static const Script SCRIPTS[SCRIPT_WITH_LINES_COUNT] = {
    {"sit in and sprint", "s of sprint", SETTING(sprint_s), {22, 30, 38, 48}},
    {"attack from the gun",
     "of the reserve at once",
     SETTING(gun_share),
     {0.15, 0.3, 0.55, 0.8},
     {32}},
    {"steady time trial",
     "more uphill",
     SETTING(more_uphill),
     {0, 0.1, 0.2, 0.35},
     {32, .is_steady = true}},
    {"attack at 1 km", "s of jump", SETTING(jump_s), {3, 7, 12, 18}, {32, .attack_m = 1000}},
    {"token turns, sprint",
     "s of sprint",
     SETTING(sprint_s),
     {22, 30, 38, 48},
     {.turn_s = 11, .turn_effort = 1}},
    {"sprint at every line",
     "s of sprint",
     SETTING(line_sprint_s),
     {11, 18, 26, 36},
     {32, .turn_s = 11, .turn_effort = 1}},
    {"stay near the front",
     "s of sprint",
     SETTING(line_sprint_s),
     {11, 18, 26, 36},
     {32, .turn_s = 11, .turn_effort = 1, .stays_in_front = true}},
};

const Script *script_of(ScriptKind kind)
{
    return &SCRIPTS[kind];
}

Tactic script_tactic(ScriptKind kind, double setting)
{
    Tactic tactic = SCRIPTS[kind].tactic;
    memcpy((char *)&tactic + SCRIPTS[kind].offset, &setting, sizeof setting);
    return tactic;
}

typedef struct {
    Bot bot; /* first, so that a node can find the rest */
    Tactic tactic;
    uint32_t went_at_tick;
} Scripted;

static const Tactic *tactic_of(const BtAgent *agent)
{
    return &((const Scripted *)agent->bot)->tactic;
}

/* It takes no turn, unless it must to stay in the race. */
static BtStatus flick_the_elbow(BtAgent *agent, bool starting)
{
    return is_finale(agent) && must_chase(agent) ? BT_FAILURE : swing_off(agent, starting);
}

/* Just long enough not to be taken for a passenger. */
static bool owes_a_turn(const BtAgent *agent)
{
    return tactic_of(agent)->turn_s > 0 && is_on_front(agent) && agent->rider->led_s < 1 &&
           agent->bot->outlook.left_s > 200 && !is_alone(agent) && !is_climbing(agent) &&
           !is_leaving_grid(agent);
}

static BtStatus token_turn(BtAgent *agent, bool starting)
{
    plan_to_lead(agent, tactic_of(agent)->turn_effort * agent->rider->reserve.critical_w);
    return keep_on(agent, starting, tactic_of(agent)->turn_s, tactic_of(agent)->turn_s);
}

static bool can_follow(const BtAgent *agent)
{
    return is_finale(agent) || has_legs(agent);
}

static bool is_time_to_sprint(const BtAgent *agent)
{
    return agent->bot->outlook.left_s < agent->bot->habits.sprint_s || must_answer_sprint(agent);
}

static bool should_save_legs(const BtAgent *agent)
{
    return long_climb_is_near(agent) && agent->bot->plan.line.state != SWARM_ESCAPING;
}

static bool goes_from_the_gun(const BtAgent *agent)
{
    return bot_now(agent) == 0 && tactic_of(agent)->gun_share > 0;
}

static BtStatus burn_a_share(BtAgent *agent, bool starting)
{
    jump(agent, starting);
    return reserve_share(&agent->rider->reserve) > 1 - tactic_of(agent)->gun_share ? BT_RUNNING
                                                                                   : BT_SUCCESS;
}

static bool rides_steadily(const BtAgent *agent)
{
    return tactic_of(agent)->is_steady;
}

/* Even power, which takes a wheel when one is there, and passes when it can. */
static BtStatus ride_evenly(BtAgent *agent, bool starting)
{
    double grade = agent->rider->stretch->grade;
    double power_w = lasting_power_w(agent, FAR_M) *
                     (1 + tactic_of(agent)->more_uphill * clamp(grade / 0.04, -1, 1));
    plan_for_power(agent, power_w, line_for_power(agent, power_w, starting));
    return BT_RUNNING;
}

static bool is_time_to_attack(const BtAgent *agent)
{
    return agent->contest->finish_m - agent->rider->distance_m < tactic_of(agent)->attack_m &&
           !((const Scripted *)agent->bot)->went_at_tick;
}

static BtStatus jump_for_a_time(BtAgent *agent, bool starting)
{
    Scripted *scripted = (Scripted *)agent->bot;
    if (starting)
        scripted->went_at_tick = bot_now(agent);
    jump(agent, starting);
    return bot_now(agent) < scripted->went_at_tick + scripted->tactic.jump_s * TICK_HZ ? BT_RUNNING
                                                                                       : BT_SUCCESS;
}

static double time_to_line_s(const BtAgent *agent)
{
    return lesser(time_to_prime_s(agent), time_to_cut_s(agent));
}

/* Then it races for them as a bot does. */
static bool leaves_lines_to_instinct(const BtAgent *agent)
{
    return tactic_of(agent)->line_sprint_s == 0;
}

static bool line_is_near(const BtAgent *agent)
{
    const Peril *perils = agent->contest->perils;
    return time_to_line_s(agent) > 0 && time_to_line_s(agent) < tactic_of(agent)->line_sprint_s &&
           (!perils || (perils[agent->index].from_last <= 2 && perils[agent->index].margin_m < 10));
}

static BtStatus sprint_to_the_line(BtAgent *agent, bool starting)
{
    (void)starting;
    const Rider *rider = agent->rider;
    plan_for_power(agent, reserve_power_w(&rider->reserve, time_to_line_s(agent) + 4),
                   (LineChoice){SWARM_ESCAPING, rider->speed_mps + 2.5, FAR_M, .insist = true});
    return BT_RUNNING;
}

static bool wants_the_front(const BtAgent *agent)
{
    return tactic_of(agent)->stays_in_front && time_to_line_s(agent) < 50 &&
           agent->rider->group.behind_pacer_m > 6 && has_legs(agent);
}

/* An attack that fails falls back on sitting in, as a good rider's would. */
/* clang-format off */
static const BtNode SCRIPTED = BT_PARALLEL(NULL,
    BT_DO(path),
    BT_DO(eyes),
    BT_SELECTOR(NULL,
        BT_SEQUENCE(NULL, BT_IF(is_time_to_sprint), BT_DO(sprint)),
        BT_WHILE(line_is_near, BT_DO(sprint_to_the_line)),
        BT_WHILE(leaves_lines_to_instinct, BT_SELECTOR(NULL,
            BT_WHILE(is_in_danger, BT_DO(get_out_of_danger)),
            BT_SEQUENCE(NULL, BT_IF(points_are_in_reach), BT_DO(sprint_for_points)))),
        BT_WHILE(rides_steadily, BT_DO(ride_evenly)),
        BT_SEQUENCE(NULL, BT_IF(goes_from_the_gun), BT_DO(burn_a_share)),
        BT_SEQUENCE(NULL, BT_IF(is_time_to_attack), BT_DO(jump_for_a_time), BT_DO(go_all_in)),
        BT_SEQUENCE(NULL, BT_IF(owes_a_turn), BT_WHILE(is_on_front, BT_DO(token_turn))),
        BT_WHILE(is_leaving_grid, BT_DO(leave_grid)),
        BT_WHILE(is_climbing, BT_DO(climb)),
        BT_SEQUENCE(NULL, BT_IF(sees_new_attack), BT_IF(can_follow), BT_DO(go_with)),
        BT_WHILE(is_alone, BT_SELECTOR(NULL,
            BT_WHILE(can_get_on, BT_DO(chase_on)),
            BT_WHILE(is_beaten, BT_DO(give_up)),
            BT_DO(time_trial))),
        BT_SEQUENCE(NULL, BT_IF(is_on_front), BT_DO(flick_the_elbow)),
        BT_WHILE(is_on_front, BT_DO(time_trial)),
        BT_SEQUENCE(NULL, BT_IF(wheel_is_fading), BT_DO(go_round)),
        BT_WHILE(has_lost_wheel, BT_DO(close_gap)),
        BT_SEQUENCE(NULL, BT_IF(wants_the_front), BT_DO(move_up)),
        BT_SEQUENCE(NULL, BT_IF(is_badly_placed), BT_DO(move_up)),
        BT_DO(follow)),
    BT_MAYBE(BT_WHILE(should_save_legs, BT_DO(save_legs))),
    BT_MAYBE(BT_SEQUENCE(NULL, BT_IF(is_thirsty), BT_DO(take_bottle))));
/* clang-format on */

typedef struct {
    Duel duel;
    uint64_t first_seed;
    BtTree racer, script;
    bool *won;
    double *reserve_left;
} DuelSeries;

static void add_rider(Bunch *bunch, Bot *bot, const Course *course, uint64_t seed, double strength)
{
    Entrant body = race_person(&(Body){72, 177, 72 * 3.2}, course);
    CharacterKind character = race_bot(&(Setup){.seed = seed}, bunch->count, course).character;
    const Rider *rider =
        bunch_add(bunch, &(Physique){body.mass_kg + body.bike_mass_kg, body.drag_area_m2,
                                     strength * body.ftp_w, strength * body.reserve_j});
    bot_init(bot, rider, (BotKind){MODEL_RACE, character, strength * body.sprint_w},
             random_stream(seed, bunch->count));
}

/* As much of a race as it takes to say who wins, under the format's own referee. */
typedef struct {
    RaceOptions options;
    Contest contest;
    Bunch *bunch;
    Teams *teams;
    const Referee *referee;
    void *refereeing;
    Scripted riders[RIDERS];
    Splits splits[RIDERS];
    int lines_passed[RIDERS];
    bool is_beaten_to_the_line;
} DuelRace;

static void line_up(DuelRace *race, const Duel *duel, uint64_t seed, int own)
{
    const Course *course = duel->course;
    int laps = duel->laps ? duel->laps : course->usual_laps;
    Air air = race_air(&WEATHER_DEFAULT, course);
    Bunch *bunch = race->bunch = bunch_create(course, &air, RIDERS);
    race->contest =
        (Contest){bunch, road_book_create(course, &bunch->road), air, course->length_m * laps};
    race->contest.finish_s = road_book_time_s(&race->contest.book, race->contest.finish_m);
    const TimingLines *lines = &race->options.lines;
    race->options.lines = race_timing_lines(&(Setup){.format = duel->format}, course, laps);
    for (int i = 0; i < lines->count; i++)
        if (line_is_prime(lines->items[i].kind))
            race->contest.primes.items[race->contest.primes.count++] = lines->items[i];
    race->referee = referee_for(duel->format);
    if (race->referee->create)
        race->refereeing =
            race->referee->create((Venue){&race->options, bunch, &race->contest, race->splits});
    race->contest.teams = race->teams = duel->team_size ? teams_create(&race->contest) : NULL;
    for (int i = 0; i < RIDERS; i++) {
        add_rider(bunch, &race->riders[i].bot, course, seed, i == own ? duel->strength : 1);
        if (race->referee->enter)
            race->referee->enter(race->refereeing, i, &(Entrant){.bot = true});
        if (duel->team_size && i != own)
            teams_enter(race->teams, i,
                        (TeamMember){(TeamNumber)(1 + i / duel->team_size), 0, false,
                                     race->riders[i].bot.sprint_w});
    }
    race->riders[own].tactic = duel->tactic;
    race->riders[own].bot.habits.sprint_s = duel->tactic.sprint_s;
}

static void time_lines(DuelRace *race, int index)
{
    const TimingLines *lines = &race->options.lines;
    const Rider *rider = &race->bunch->riders[index];
    for (int *line = &race->lines_passed[index]; *line <= lines->count; ++*line) {
        double line_m =
            *line < lines->count ? lines->items[*line].distance_m : race->contest.finish_m;
        if (rider->distance_m < line_m)
            return;
        double time_s = bunch_crossing_time_s(race->bunch, rider, line_m);
        if (*line < lines->count)
            race->splits[index].ms[*line] = (uint32_t)(1000 * time_s + 0.5);
        if (race->referee->note_time)
            race->referee->note_time(race->refereeing, index, *line, time_s);
    }
}

static void step(DuelRace *race, const DuelSeries *series, int own)
{
    Bunch *bunch = race->bunch;
    if (race->referee->prepare)
        race->referee->prepare(race->refereeing);
    if (race->teams && bunch->tick % TEAMS_PERIOD == 0)
        teams_review(race->teams);
    for (int i = 0; i < RIDERS; i++)
        if (bunch->riders[i].racing)
            bot_step(i == own ? &series->script : &series->racer,
                     &(BtAgent){&race->riders[i].bot, &bunch->riders[i], i, &race->contest});
    bunch_step(bunch);
    double own_m = bunch->riders[own].distance_m;
    for (int i = 0; i < RIDERS; i++) {
        Rider *rider = &bunch->riders[i];
        if (rider->racing)
            time_lines(race, i);
        if (rider->racing && rider->distance_m >= race->contest.finish_m) {
            race->is_beaten_to_the_line |= rider->distance_m > own_m;
            rider->racing = false;
        }
    }
    for (Dismissal out; race->referee->review && race->referee->review(race->refereeing, &out);) {
        race->is_beaten_to_the_line |= out.index == own;
        bunch_remove(&bunch->riders[out.index]);
    }
}

static bool is_anybody_racing(const Bunch *bunch)
{
    return bunch->pens[0].count > 0;
}

static void ride_duel(void *context, int number)
{
    const DuelSeries *series = context;
    uint64_t seed = series->first_seed + number;
    int own = (int)(seed % RIDERS); /* its place on the grid */
    DuelRace *race = memory_zeroed(1, sizeof *race);
    line_up(race, &series->duel, seed, own);
    const Rider *rider = &race->bunch->riders[own];
    while (rider->racing)
        step(race, series, own);
    series->reserve_left[number] = reserve_share(&rider->reserve);
    series->won[number] = !race->is_beaten_to_the_line;
    if (FORMATS[series->duel.format].score == SCORE_POINTS) {
        while (is_anybody_racing(race->bunch))
            step(race, series, own);
        RiderView view = {0};
        race->referee->show(race->refereeing, own, &view);
        series->won[number] = view.board.place == 1;
    }
    if (race->referee->destroy)
        race->referee->destroy(race->refereeing);
    teams_destroy(race->teams);
    road_book_free(&race->contest.book);
    bunch_destroy(race->bunch);
    free(race);
}

DuelScore duel_score(Duel duel, uint64_t first_seed, int races)
{
    DuelSeries series = {duel, first_seed, .won = memory_zeroed(races, sizeof(bool)),
                         .reserve_left = memory_zeroed(races, sizeof(double))};
    bt_compile(&series.racer, duel.format || duel.team_size ? tactician_tree() : racer_tree());
    bt_compile(&series.script, &SCRIPTED);
    run_on_all_cores(ride_duel, &series, races);
    DuelScore score = {.reserve_left = quantile(series.reserve_left, races, 0.5)};
    for (int i = 0; i < races; i++)
        score.wins += series.won[i];
    free(series.won);
    free(series.reserve_left);
    return score;
}

/* ---- The search ---- */

typedef struct {
    Tactic tactic;
    int wins;
} Candidate;

static Tactic random_tactic(Random *random)
{
    Tactic tactic = {random_between(random, 15, 50)};
    if (random_unit(random) < 0.3)
        tactic.gun_share = random_between(random, 0.1, 0.8);
    if (random_unit(random) < 0.3) {
        tactic.attack_m = random_between(random, 400, 5000);
        tactic.jump_s = random_between(random, 3, 18);
    }
    if (random_unit(random) < 0.7) {
        tactic.turn_s = random_between(random, 8, 25);
        tactic.turn_effort = random_between(random, 0.8, 1.3);
    }
    tactic.is_steady = random_unit(random) < 0.05;
    tactic.more_uphill = random_between(random, 0, 0.35);
    return tactic;
}

static int most_wins_first(const void *left, const void *right)
{
    const Candidate *a = left, *b = right;
    return a->wins != b->wins ? b->wins - a->wins
                              : (a->tactic.sprint_s > b->tactic.sprint_s) -
                                    (a->tactic.sprint_s < b->tactic.sprint_s);
}

Tactic duel_best_tactic(const Course *course, int races)
{
    enum { CANDIDATES = 32, ROUNDS = 5 };
    Candidate candidates[CANDIDATES];
    Random random = random_stream(1, 0);
    for (int i = 0; i < CANDIDATES; i++)
        candidates[i] = (Candidate){random_tactic(&random)};
    uint64_t seed = 1;
    for (int left = CANDIDATES; left > 1; left /= 2) {
        int each = (int)greater(8.0 * races / ROUNDS / left, 1);
        for (int i = 0; i < left; i++)
            candidates[i].wins +=
                duel_score((Duel){course, candidates[i].tactic, 1}, seed, each).wins;
        seed += each;
        qsort(candidates, left, sizeof *candidates, most_wins_first);
    }
    return candidates[0].tactic;
}
