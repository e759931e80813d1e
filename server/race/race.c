/* The rules of a race, on top of the bunch: who may do what and when, and how each ride ends. */
#include "server/race/race.h"

#include "common/base/maths.h"
#include "common/base/memory.h"
#include "server/bots/bot.h"
#include "server/bots/racer.h"
#include "server/sim/steering.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    LINE_PERIOD = TICK_HZ / 4,
    /* A short dropout should not cost a rider their place in the bunch. */
    LINK_GRACE_TICKS = 3 * TICK_HZ,
    ROLL_ON_TICKS = 4 * TICK_HZ,
    ROLL_OUT_TICKS = 12 * TICK_HZ,
    CUTOFF_MAX_S = 30000000, /* its ticks fit 32 bits */
};

_Static_assert((int)RACE_STATE_SIZE >= (int)BT_PATH_SIZE, "a state holds a path");

static const double MEAN_POWER_S = 2;
static const double IDLE_MPS = 0.05;
static const double ROLL_OUT_BRAKING_MPS2 = 0.7;
static const double SPRINTING_SHARE = 2; /* of threshold */
static const double BRAKING_SHOWN_W = 100;

/* What the race knows about a rider, beside what the bunch does. */
typedef struct {
    Entrant entrant;
    Bot bot;
    uint8_t cadence_rpm;
    double mean_power_w;
    bool from_trainer;
    bool link_lost, left_pen;
    bool pedalled, pedalled_without_trainer;
    uint32_t link_lost_tick, finish_tick;
    int idle_ticks;
    double work_j, max_speed_mps;
    ResultStatus status; /* 0 while there is no outcome */
    int position;
} Entry;

typedef struct {
    int index;
    ResultStatus status;
    double time_s; /* when it was decided */
} Outcome;

struct Race {
    RaceOptions options;
    RacePhase phase;
    double finish_m;
    Bunch *bunch;
    BtTree tactics;
    Entry *entries; /* in step with the bunch's riders */
    Outcome *outcomes;
    int outcome_count, finisher_count, people_racing;
};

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
        !is_within(fabs(air->wind_east_mps) + fabs(air->wind_north_mps), 0, 2 * WIND_MAX_MPS))
        return error_set(err, ERR_RANGE, "the air is not like any on Earth");
    if (options->cutoff_s == 0)
        options->cutoff_s =
            lesser(race_default_cutoff_s(options->course, options->laps), CUTOFF_MAX_S);
    if (!is_within(options->cutoff_s, TICK_S, CUTOFF_MAX_S))
        return error_set(err, ERR_RANGE, "the cut-off must be above 0 and at most %d s",
                         CUTOFF_MAX_S);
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
    race->finish_m = resolved.laps * resolved.course->length_m;
    race->bunch = bunch_create(resolved.course, &resolved.air, resolved.capacity);
    race->entries = memory_zeroed(race->bunch->capacity, sizeof(Entry));
    race->outcomes = memory_zeroed(race->bunch->capacity, sizeof(Outcome));
    bt_compile(&race->tactics, racer_tree());
    return race;
}

void race_destroy(Race *race)
{
    if (!race)
        return;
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
    race->outcomes[race->outcome_count++] = (Outcome){index, status, time_s};
    race->people_racing -= !entry->entrant.bot;
    if (race->outcome_count == race->bunch->count)
        race->phase = PHASE_OVER;
}

static void take_out(Race *race, int index, ResultStatus status)
{
    decide(race, index, status, race->bunch->tick * TICK_S);
    bunch_remove(&race->bunch->riders[index]);
}

static void finish(Race *race, int index)
{
    Rider *rider = &race->bunch->riders[index];
    decide(race, index, RESULT_FINISHED, bunch_crossing_time_s(race->bunch, rider, race->finish_m));
    race->entries[index].finish_tick = race->bunch->tick;
    rider->racing = false;
    rider->controls.power_w = race->entries[index].cadence_rpm = 0;
}

/* Those who crossed the line in one tick are placed by when in the tick they did. */
static void place_finishers(Race *race, int first)
{
    Outcome *outcomes = race->outcomes;
    for (int i = first + 1; i < race->outcome_count; i++) {
        Outcome outcome = outcomes[i];
        int slot = i;
        for (; slot > first && outcomes[slot - 1].time_s > outcome.time_s; slot--)
            outcomes[slot] = outcomes[slot - 1];
        outcomes[slot] = outcome;
    }
    for (int i = first; i < race->outcome_count; i++)
        if (outcomes[i].status == RESULT_FINISHED)
            race->entries[outcomes[i].index].position = ++race->finisher_count;
}

/* Inputs */

static bool join(Race *race, RiderNumber number, const Entrant *entrant)
{
    Bunch *bunch = race->bunch;
    if (race->phase != PHASE_PEN || number != bunch->count + 1 || bunch->count == bunch->capacity)
        return false;
    if (!is_within(entrant->mass_kg, BODY_MASS_MIN_KG, BODY_MASS_MAX_KG) ||
        !is_within(entrant->bike_mass_kg, 0, 100) || !is_within(entrant->drag_area_m2, 0.01, 2) ||
        !is_within(entrant->ftp_w, 1, POWER_MAX_W))
        return false;
    Entry *entry = &race->entries[bunch->count];
    entry->entrant = *entrant;
    Rider *rider = bunch_add(bunch, &(Physique){
                                        .mass_kg = entrant->mass_kg + entrant->bike_mass_kg,
                                        .drag_area_m2 = entrant->drag_area_m2,
                                        .critical_w = entrant->ftp_w,
                                        .reserve_j = entrant->ftp_w * RESERVE_S,
                                    });
    if (entrant->bot)
        bot_init(&entry->bot, rider, random_stream(race->options.seed, number));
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
                   entry->from_trainer != input->pedalling.from_trainer;
    entry->link_lost = false;
    rider->controls.power_w = input->pedalling.power_w;
    entry->cadence_rpm = input->pedalling.cadence_rpm;
    entry->from_trainer = input->pedalling.from_trainer;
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

static void steer_person(Entry *entry, Rider *rider, const Bunch *bunch, int index)
{
    Controls *controls = &rider->controls;
    entry->mean_power_w = physics_lag(entry->mean_power_w, controls->power_w, MEAN_POWER_S);
    if (rider_is_due(index, bunch->tick, LINE_PERIOD))
        controls->line = steering_line_for_power(rider, &bunch->road, entry->mean_power_w);
    controls->pull_over =
        entry->link_lost && bunch->tick - entry->link_lost_tick >= LINK_GRACE_TICKS;
    /* A bunch does not slow down for a leader who has stopped trying. */
    controls->sets_pace = !entry->link_lost && (entry->mean_power_w > 0.5 * entry->entrant.ftp_w ||
                                                controls->line.wish == LINE_PASS);
}

/* Finishers coast clear of the sprint behind them, then slow down and stop at the roadside. */
static void roll_out(const Entry *entry, Rider *rider, uint32_t tick)
{
    uint32_t ticks = tick - entry->finish_tick;
    Controls *controls = &rider->controls;
    controls->line = (Line){LINE_SHELTER, 0, FAR_M};
    controls->pull_over = ticks >= ROLL_OUT_TICKS;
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
        bot_step(&race->tactics,
                 &(BtAgent){&entry->bot, rider, index, race->bunch, race->finish_m});
    else
        steer_person(entry, rider, race->bunch, index);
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
    }
    if (rider->distance_m >= race->finish_m)
        finish(race, index);
    else if (entry->idle_ticks >= RACE_IDLE_LIMIT_S * TICK_HZ ||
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

/* The view from outside */

const RaceOptions *race_options(const Race *race)
{
    return &race->options;
}

RacePhase race_phase(const Race *race)
{
    return race->phase;
}

uint32_t race_tick(const Race *race)
{
    return race->bunch->tick;
}

int race_rider_count(const Race *race)
{
    return race->bunch->count;
}

int race_people_racing(const Race *race)
{
    return race->people_racing;
}

static uint8_t flags_of(const Entry *entry, const Rider *rider)
{
    if (!rider->present || entry->left_pen)
        return RIDER_OUT;
    bool sprinting = rider->controls.power_w > SPRINTING_SHARE * entry->entrant.ftp_w;
    return (rider->braking_w > BRAKING_SHOWN_W ? RIDER_BRAKING : 0) |
           (sprinting ? RIDER_SPRINTING : 0) | (entry->status ? RIDER_FINISHED : 0) |
           (entry->link_lost ? RIDER_LINK_LOST : 0) | (rider->solid ? 0 : RIDER_OFF_ROAD);
}

RiderView race_rider(const Race *race, RiderNumber rider)
{
    if (rider < 1 || rider > race->bunch->count)
        return (RiderView){.flags = RIDER_OUT};
    const Entry *entry = &race->entries[rider - 1];
    const Rider *body = &race->bunch->riders[rider - 1];
    int position = body->racing ? race->finisher_count + body->standing + 1 : entry->position;
    return (RiderView){
        .distance_m = body->distance_m,
        .offset_m = body->offset_m,
        .speed_mps = body->speed_mps,
        .power_w = body->controls.power_w,
        .power_wkg = body->controls.power_w / entry->entrant.mass_kg,
        .cadence_rpm = entry->entrant.bot ? bot_cadence_rpm(body) : entry->cadence_rpm,
        .drag_factor = body->drag_factor,
        .headwind_mps = body->stretch->headwind_mps,
        .spare_w = body->spare_w,
        .reserve = reserve_share(&body->reserve),
        .position = entry->left_pen ? 0 : position,
        .flags = flags_of(entry, body),
        .bot = entry->entrant.bot,
    };
}

int race_outcome_count(const Race *race)
{
    return race->outcome_count;
}

Result race_outcome(const Race *race, int index)
{
    assert(index >= 0 && index < race->outcome_count);
    const Outcome *outcome = &race->outcomes[index];
    const Entry *entry = &race->entries[outcome->index];
    bool finished = outcome->status == RESULT_FINISHED;
    double distance_m = clamp(race->bunch->riders[outcome->index].distance_m, 0, race->finish_m);
    /* Work is counted in whole ticks. */
    double ridden_s = greater(finished ? entry->finish_tick * TICK_S : outcome->time_s, TICK_S);
    return (Result){
        .rider = outcome->index + 1,
        .position = entry->position,
        .bot = entry->entrant.bot,
        .status = outcome->status,
        .time_s = finished ? outcome->time_s : 0,
        .distance_m = distance_m,
        .avg_speed_kmh = KMH_PER_MPS * distance_m / greater(outcome->time_s, TICK_S),
        .max_speed_kmh = KMH_PER_MPS * entry->max_speed_mps,
        .avg_power_w = entry->work_j / ridden_s,
        .power_known = true,
        .from_trainer = entry->pedalled && !entry->pedalled_without_trainer,
    };
}

void race_rider_state(const Race *race, RiderNumber rider, char state[RACE_STATE_SIZE])
{
    state[0] = '\0';
    if (rider >= 1 && rider <= race->bunch->count)
        bt_active_path(&race->tactics, &race->entries[rider - 1].bot.memory, state);
}

uint64_t race_state_hash(const Race *race)
{
    uint64_t hash = race->bunch->tick;
    for (int index = 0; index < race->bunch->count; index++) {
        const Rider *rider = &race->bunch->riders[index];
        const double values[] = {rider->distance_m, rider->offset_m, rider->speed_mps,
                                 rider->reserve.left_j, race->entries[index].work_j};
        for (size_t i = 0; i < COUNT_OF(values); i++) {
            uint64_t bits;
            memcpy(&bits, &values[i], sizeof(bits));
            hash = random_mix(hash ^ bits);
        }
    }
    return hash;
}
