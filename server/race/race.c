/* The rules of a race, on top of the bunch: its making and its tick. */
#include "server/race/gates.h"

#include "common/base/maths.h"
#include "common/base/memory.h"
#include "server/bots/companion.h"
#include "server/bots/paper.h"
#include "server/bots/racer.h"
#include "server/race/outcomes.h"
#include "server/sim/steering.h"

#include <math.h>
#include <stdlib.h>

enum {
    LINE_PERIOD = TICK_HZ / 4,
    /* A short dropout should not cost a rider their place in the bunch. */
    LINK_GRACE_TICKS = 3 * TICK_HZ,
    ROLL_ON_TICKS = 4 * TICK_HZ,
    ROLL_OUT_TICKS = 12 * TICK_HZ,
    PREFETCH_AHEAD = 4,   /* riders: on a busy server, none is still cached from the last tick */
    LONGEST_S = 30000000, /* its ticks fit 32 bits */
};

static const double MEAN_POWER_S = 2, RECENT_POWER_S = 0.3, LASTING_POWER_S = 20;
static const double EASED = 0.8, RESUMED = 1.1; /* of the last 20 s */
static const double SURGE = 1.4;                /* of the mean: more than a wobble of the pedals */
static const double ON_TARGET = 1.12;
static const double ROLL_OUT_BRAKING_MPS2 = 0.7, IN_THE_WAY_MPS = 5;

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

static const BtNode *tree_for(const RaceOptions *options)
{
    if (options->company != COMPANY_RACE)
        return options->company == COMPANY_FREE_RIDE ? tourist_tree() : pacer_tree();
    return options->solitary ? time_triallist_tree() : racer_tree();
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
    race->endings = memory_zeroed(race->bunch->capacity, sizeof(Outcome));
    race->contest = (Contest){.bunch = race->bunch,
                              .book = road_book_create(resolved.course, &race->bunch->road),
                              .air = resolved.air,
                              .pace_wkg = resolved.pace_wkg,
                              .finish_m = resolved.laps * resolved.course->length_m,
                              .end_tick = (uint32_t)resolved.duration_s * TICK_HZ};
    bt_compile(&race->trees[MODEL_RACE], tree_for(&resolved));
    bt_compile(&race->trees[MODEL_PAPER], paper_tree());
    return race;
}

void race_destroy(Race *race)
{
    if (!race)
        return;
    for (int index = 0; index < race->bunch->count; index++)
        free(race->entries[index].ledger);
    road_book_free(&race->contest.book);
    bunch_destroy(race->bunch);
    free(race->entries);
    free(race->outcomes);
    free(race->endings);
    free(race);
}

/* A late rider's clock is that of their pen, unless it is their own from the start. */
double race_clock_zero_s(const Race *race, const Entry *entry)
{
    if (race->options.solitary)
        return entry->start_tick * TICK_S;
    return race->options.own_clocks ? entry->entrant.gate.start_s : 0;
}

static void steer_person(Race *race, Entry *entry, Rider *rider, int index)
{
    const Bunch *bunch = race->bunch;
    Controls *controls = &rider->controls;
    if (entry->stand_in.ticks_left > 0) {
        stand_in_ride(&entry->stand_in, rider, &bunch->road);
        entry->coasting_tick = bunch->tick;
        return;
    }
    if (entry->link_lost)
        controls->power_w = entry->cadence_rpm = 0;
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
    /* In a workout, what the target leaves over is no wish to pass. */
    if (greater(entry->mean_power_w, 1) < ON_TARGET * race->contest.target_w)
        controls->line = (Line){SWARM_NORMAL, rider->group.speed_mps, FAR_M, .insist = true};
    controls->pull_over =
        entry->link_lost && bunch->tick - entry->coasting_tick >= LINK_GRACE_TICKS;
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
    if (!rider->present || rider->held)
        return;
    if (!rider->racing) {
        roll_out(entry, rider, race->bunch->tick);
    } else if (entry->entrant.bot) {
        bot_step(&race->trees[entry->entrant.model],
                 &(BtAgent){&entry->bot, rider, index, &race->contest});
    } else {
        steer_person(race, entry, rider, index);
        ledger_open_tick(entry->ledger, rider, race->bunch, !entry->link_lost);
    }
}

void race_step(Race *race)
{
    if (race->phase != PHASE_RACING)
        return;
    Bunch *bunch = race->bunch;
    gates_open(race);
    for (int index = 0; index < bunch->count; index++) {
        if (index + PREFETCH_AHEAD < bunch->count) {
            memory_prefetch(&bunch->riders[index + PREFETCH_AHEAD], sizeof(Rider));
            memory_prefetch(&race->entries[index + PREFETCH_AHEAD], offsetof(Entry, mean_power_w));
        }
        set_controls(race, index);
    }
    bunch_step(bunch);
    outcomes_judge(race);
}
