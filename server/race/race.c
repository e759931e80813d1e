/* The rules of a race, on top of the bunch: who may do what and when, and how each ride ends. */
#include "server/race/race_state.h"

#include "common/base/maths.h"
#include "common/base/memory.h"
#include "server/bots/paper.h"
#include "server/bots/racer.h"
#include "server/sim/steering.h"

#include <math.h>
#include <stdlib.h>

enum {
    LINE_PERIOD = TICK_HZ / 4,
    /* A short dropout should not cost a rider their place in the bunch. */
    LINK_GRACE_TICKS = 3 * TICK_HZ,
    ROLL_ON_TICKS = 4 * TICK_HZ,
    ROLL_OUT_TICKS = 12 * TICK_HZ,
    LONGEST_S = 30000000, /* its ticks fit 32 bits */
};

static const double MEAN_POWER_S = 2, RECENT_POWER_S = 0.3, LASTING_POWER_S = 20;
static const double EASED = 0.8, RESUMED = 1.1; /* of the last 20 s */
static const double SURGE = 1.4;                /* of the mean: more than a wobble of the pedals */
static const double IDLE_MPS = 0.05;
static const double ROLL_OUT_BRAKING_MPS2 = 0.7, IN_THE_WAY_MPS = 5;

/* False for NaN. */
static bool is_within(double value, double low, double high)
{
    return value >= low && value <= high;
}

static bool resolve_options(RaceOptions *options, Error *err)
{
    const RaceAir *air = &options->air;
    if (!course_resolve_laps(options->course, &options->laps, err))
        return false;
    if (!is_within(options->capacity, 1, RACE_RIDERS_MAX))
        return error_set(err, ERR_RANGE, "a race holds from 1 to %d riders", RACE_RIDERS_MAX);
    if (!is_within(air->density_kgm3, 0.1, 2) ||
        !is_within(fabs(air->wind_east_mps) + fabs(air->wind_north_mps), 0, 2 * WIND_MAX_MPS) ||
        !is_within(air->temperature_c, TEMPERATURE_MIN_C, TEMPERATURE_MAX_C) ||
        !is_within(air->humidity_pct, 0, 100))
        return error_set(err, ERR_RANGE, "the air is not like any on Earth");
    if (!is_within(options->duration_s, 0, LONGEST_S))
        return error_set(err, ERR_RANGE, "a race lasts at most %d s", LONGEST_S);
    if (options->cutoff_s == 0)
        options->cutoff_s = clamp(race_default_cutoff_s(options->course, options->laps),
                                  options->duration_s, LONGEST_S);
    if (!is_within(options->cutoff_s, TICK_S, LONGEST_S))
        return error_set(err, ERR_RANGE, "the cut-off must be above 0 and at most %d s", LONGEST_S);
    return true;
}

Race *race_create(const RaceOptions *options, Error *err)
{
    RaceOptions resolved = *options;
    if (!resolve_options(&resolved, err))
        return NULL;
    Race *race = memory_zeroed(1, sizeof(Race));
    race->options = resolved;
    race->phase = PHASE_PEN;
    race->bunch = bunch_create(resolved.course, &resolved.air, resolved.capacity);
    race->entries = memory_zeroed(race->bunch->capacity, sizeof(Entry));
    race->outcomes = memory_zeroed(race->bunch->capacity, sizeof(Outcome));
    race->contest = (Contest){.bunch = race->bunch,
                              .book = road_book_create(resolved.course, &race->bunch->road),
                              .air = resolved.air,
                              .finish_m = resolved.laps * resolved.course->length_m,
                              .end_tick = (uint32_t)resolved.duration_s * TICK_HZ};
    bt_compile(&race->trees[MODEL_RACE], racer_tree());
    bt_compile(&race->trees[MODEL_PAPER], paper_tree());
    return race;
}

void race_destroy(Race *race)
{
    if (!race)
        return;
    road_book_free(&race->contest.book);
    bunch_destroy(race->bunch);
    free(race->entries);
    free(race->outcomes);
    free(race);
}

/* Outcomes */

static void decide(Race *race, int index, ResultStatus status, double time_s)
{
    Entry *entry = &race->entries[index];
    entry->status = status;
    race->outcomes[race->outcome_count++] =
        (Outcome){index, status, time_s,
                  clamp(race->bunch->riders[index].distance_m, 0, race->contest.finish_m)};
    if (race->contest.awaited == &race->bunch->riders[index])
        race->contest.awaited = NULL;
    race->people_racing -= !entry->entrant.bot;
    if (race->outcome_count == race->bunch->count)
        race->phase = PHASE_OVER;
}

static void take_out(Race *race, int index, ResultStatus status)
{
    decide(race, index, status, race->bunch->tick * TICK_S);
    bunch_remove(&race->bunch->riders[index]);
}

static void finish(Race *race, int index, double time_s)
{
    Rider *rider = &race->bunch->riders[index];
    decide(race, index, RESULT_FINISHED, time_s);
    race->entries[index].finish_tick = race->bunch->tick;
    rider->racing = false;
    rider->controls.power_w = race->entries[index].cadence_rpm = 0;
}

static bool beats(const Outcome *a, const Outcome *b)
{
    return a->time_s != b->time_s ? a->time_s < b->time_s : a->distance_m > b->distance_m;
}

/* Those who finished in one tick are placed by when in the tick they did, or by how far they got.
 */
static void place_finishers(Race *race, int first)
{
    Outcome *outcomes = race->outcomes;
    for (int i = first + 1; i < race->outcome_count; i++) {
        Outcome outcome = outcomes[i];
        int slot = i;
        for (; slot > first && beats(&outcome, &outcomes[slot - 1]); slot--)
            outcomes[slot] = outcomes[slot - 1];
        outcomes[slot] = outcome;
    }
    for (int i = first; i < race->outcome_count; i++)
        if (outcomes[i].status == RESULT_FINISHED)
            race->entries[outcomes[i].index].position = ++race->finisher_count;
}

/* Inputs */

static bool is_possible(const Entrant *entrant)
{
    return is_within(entrant->mass_kg, BODY_MASS_MIN_KG, BODY_MASS_MAX_KG) &&
           is_within(entrant->bike_mass_kg, 0, 100) && is_within(entrant->drag_area_m2, 0.01, 2) &&
           is_within(entrant->ftp_w, 1, POWER_MAX_W) && is_within(entrant->reserve_j, 1, 1e6) &&
           is_within(entrant->sprint_w, 1, 4 * POWER_MAX_W) &&
           (unsigned)entrant->model < MODEL_COUNT && (unsigned)entrant->character < CHARACTER_COUNT;
}

static bool join(Race *race, RiderNumber number, const Entrant *entrant)
{
    Bunch *bunch = race->bunch;
    if (race->phase != PHASE_PEN || number != bunch->count + 1 || bunch->count == bunch->capacity ||
        !is_possible(entrant))
        return false;
    Entry *entry = &race->entries[bunch->count];
    entry->entrant = *entrant;
    Rider *rider = bunch_add(
        bunch, &(Physique){
                   .mass_kg = entrant->mass_kg + entrant->bike_mass_kg,
                   .drag_area_m2 = entrant->drag_area_m2,
                   .critical_w = entrant->ftp_w,
                   .reserve_j = entrant->reserve_j,
                   .feels_no_shelter = entrant->bot && !model_numbers(entrant->model)->drafts,
               });
    if (entrant->bot)
        bot_init(&entry->bot, rider,
                 (BotKind){entrant->model, entrant->character, entrant->sprint_w},
                 random_stream(race->options.seed, number));
    else if (race->options.bots_wait && !race->contest.awaited)
        race->contest.awaited = rider;
    race->people_racing += !entrant->bot;
    return true;
}

static bool fire_gun(Race *race)
{
    if (race->phase != PHASE_PEN)
        return false;
    race->phase = race->bunch->count > 0 ? PHASE_RACING : PHASE_OVER;
    for (int index = 0; index < race->bunch->count; index++)
        if (race->entries[index].left_pen)
            take_out(race, index, RESULT_DNS);
    standings_update(&race->bunch->standings, race->bunch->riders);
    return true;
}

static bool change_phase(Race *race, RacePhase from, RacePhase to)
{
    if (race->phase != from)
        return false;
    race->phase = to;
    return true;
}

static bool pedal(Entry *entry, Rider *rider, const RaceInput *input)
{
    if (input->pedalling.power_w > POWER_MAX_W)
        return false;
    bool changed = entry->link_lost || rider->controls.power_w != input->pedalling.power_w ||
                   entry->cadence_rpm != input->pedalling.cadence_rpm ||
                   entry->from_trainer != input->pedalling.from_trainer ||
                   entry->estimated != input->pedalling.estimated;
    entry->link_lost = false;
    rider->controls.power_w = input->pedalling.power_w;
    entry->cadence_rpm = input->pedalling.cadence_rpm;
    entry->from_trainer = input->pedalling.from_trainer;
    entry->estimated = input->pedalling.estimated;
    return changed;
}

static bool apply_to_person(Race *race, int index, const RaceInput *input)
{
    Entry *entry = &race->entries[index];
    Rider *rider = &race->bunch->riders[index];
    if (entry->entrant.bot || entry->status || (entry->left_pen && input->kind != INPUT_LINK_BACK))
        return false;
    switch (input->kind) {
    case INPUT_POWER:
        return pedal(entry, rider, input);
    case INPUT_NUDGE:
        if (race->phase != PHASE_RACING || !rider->solid ||
            (input->nudge != -1 && input->nudge != 1))
            return false;
        steering_nudge(rider, input->nudge, race->bunch->tick);
        return true;
    case INPUT_LEAVE:
        rider->controls.power_w = entry->cadence_rpm = 0;
        if (race->phase == PHASE_PEN)
            entry->left_pen = true;
        else
            take_out(race, index, RESULT_DNF);
        standings_update(&race->bunch->standings, race->bunch->riders);
        return true;
    case INPUT_LINK_LOST:
        if (entry->link_lost)
            return false;
        entry->link_lost = true;
        entry->link_lost_tick = race->bunch->tick;
        rider->controls.power_w = entry->cadence_rpm = 0;
        return true;
    case INPUT_LINK_BACK:
        if (!entry->link_lost && !entry->left_pen)
            return false;
        entry->link_lost = entry->left_pen = false;
        return true;
    default:
        return false;
    }
}

bool race_apply(Race *race, const RaceInput *input)
{
    switch (input->kind) {
    case INPUT_JOIN:
        return join(race, input->rider, &input->entrant);
    case INPUT_GUN:
        return fire_gun(race);
    case INPUT_PAUSE:
        return change_phase(race, PHASE_RACING, PHASE_PAUSED);
    case INPUT_RESUME:
        return change_phase(race, PHASE_PAUSED, PHASE_RACING);
    default:
        return input->rider >= 1 && input->rider <= race->bunch->count &&
               apply_to_person(race, input->rider - 1, input);
    }
}

/* The tick */

static void steer_person(Race *race, Entry *entry, Rider *rider, int index)
{
    const Bunch *bunch = race->bunch;
    Controls *controls = &rider->controls;
    entry->mean_power_w = physics_lag(entry->mean_power_w, controls->power_w, MEAN_POWER_S);
    entry->recent_power_w = physics_lag(entry->recent_power_w, controls->power_w, RECENT_POWER_S);
    entry->lasting_power_w =
        physics_lag(entry->lasting_power_w, controls->power_w, LASTING_POWER_S);
    if (entry->recent_power_w > SURGE * entry->mean_power_w)
        entry->mean_power_w = entry->recent_power_w;
    if (rider == race->contest.awaited)
        race->contest.awaited_wkg = entry->lasting_power_w / rider->mass_kg;
    if (rider_is_due(index, bunch->tick, LINE_PERIOD))
        controls->line = steering_line_for_power(rider, &bunch->road, entry->mean_power_w);
    controls->pull_over =
        entry->link_lost && bunch->tick - entry->link_lost_tick >= LINK_GRACE_TICKS;
    /* A bunch does not slow down for a leader who has eased, and easing is how to swing off. */
    bool is_swinging_off = !controls->sets_pace && rider->group.behind_pacer_m < 0;
    double usual_w = (is_swinging_off ? RESUMED : EASED) * entry->lasting_power_w;
    bool has_eased = entry->mean_power_w < greater(0.5 * entry->entrant.ftp_w, usual_w);
    controls->sets_pace =
        !entry->link_lost && (!has_eased || controls->line.state == SWARM_ESCAPING);
    if (!controls->sets_pace && rider->group.behind_pacer_m < 0)
        controls->line = (Line){SWARM_YIELDING, rider->speed_mps, FAR_M};
}

/* Finishers coast clear of the sprint behind them, then slow down and stop at the roadside. */
static void roll_out(const Entry *entry, Rider *rider, uint32_t tick)
{
    uint32_t ticks = tick - entry->finish_tick;
    Controls *controls = &rider->controls;
    controls->line = (Line){SWARM_NORMAL, 0, FAR_M};
    controls->pull_over =
        ticks >= ROLL_OUT_TICKS || (ticks >= ROLL_ON_TICKS && rider->speed_mps < IN_THE_WAY_MPS);
    if (ticks >= ROLL_ON_TICKS)
        controls->brake_to_mps = greater(rider->speed_mps - ROLL_OUT_BRAKING_MPS2 * TICK_S, 0);
}

static void set_controls(Race *race, int index)
{
    Entry *entry = &race->entries[index];
    Rider *rider = &race->bunch->riders[index];
    if (entry->status == RESULT_FINISHED)
        roll_out(entry, rider, race->bunch->tick);
    else if (entry->status)
        return;
    else if (entry->entrant.bot)
        bot_step(&race->trees[entry->entrant.model],
                 &(BtAgent){&entry->bot, rider, index, &race->contest});
    else
        steer_person(race, entry, rider, index);
}

static void judge(Race *race, int index)
{
    Entry *entry = &race->entries[index];
    const Rider *rider = &race->bunch->riders[index];
    entry->work_j += rider->controls.power_w * TICK_S;
    entry->max_speed_mps = greater(entry->max_speed_mps, rider->speed_mps);
    entry->idle_ticks = rider->speed_mps < IDLE_MPS ? entry->idle_ticks + 1 : 0;
    if (rider->controls.power_w > 0) {
        entry->pedalled = true;
        entry->pedalled_without_trainer |= !entry->from_trainer;
        entry->pedalled_on_estimate |= entry->estimated;
    }
    if (rider->distance_m >= race->contest.finish_m)
        finish(race, index, bunch_crossing_time_s(race->bunch, rider, race->contest.finish_m));
    else if (race->bunch->tick == race->contest.end_tick && entry->pedalled)
        finish(race, index, race->options.duration_s);
    else if (race->bunch->tick == race->contest.end_tick ||
             entry->idle_ticks >= RACE_IDLE_LIMIT_S * TICK_HZ ||
             race->bunch->tick >= race->options.cutoff_s * TICK_HZ)
        take_out(race, index, entry->pedalled ? RESULT_DNF : RESULT_DNS);
}

void race_step(Race *race)
{
    if (race->phase != PHASE_RACING)
        return;
    Bunch *bunch = race->bunch;
    for (int index = 0; index < bunch->count; index++)
        set_controls(race, index);
    bunch_step(bunch);
    int first = race->outcome_count;
    for (int index = 0; index < bunch->count; index++)
        if (!race->entries[index].status)
            judge(race, index);
    if (race->outcome_count > first) {
        place_finishers(race, first);
        standings_update(&bunch->standings, bunch->riders);
    }
}
