/* A race as the outside sees it. */
#include "server/race/race_state.h"

#include "common/base/maths.h"
#include "common/base/memory.h"

#include <assert.h>
#include <string.h>

_Static_assert((int)RACE_STATE_SIZE >= (int)BT_PATH_SIZE, "a state holds a path");

static const double CALLED_UP_S = 10;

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

const Entrant *race_entrant(const Race *race, RiderNumber rider)
{
    assert(rider >= 1 && rider <= race->bunch->count);
    return &race->entries[rider - 1].entrant;
}

int race_people_racing(const Race *race)
{
    return race->people_racing;
}

static double wait_s(const Race *race, const Entry *entry, const Rider *rider)
{
    if (race->phase == PHASE_PEN)
        return entry->entrant.gate.start_s;
    return rider->held ? (entry->start_tick - race->bunch->tick) * TICK_S : 0;
}

static uint8_t flags_of(const Race *race, const Entry *entry, const Rider *rider)
{
    if (!rider->present || entry->left_pen)
        return RIDER_OUT;
    if (rider->held)
        return RIDER_OFF_ROAD | (wait_s(race, entry, rider) > CALLED_UP_S ? RIDER_IN_PEN : 0) |
               (entry->link_lost ? RIDER_LINK_LOST : 0);
    bool is_on_road = rider->solid || (rider->solitary && !rider->controls.pull_over);
    return (rider_braking_reason(rider) ? RIDER_BRAKING : 0) |
           (rider_is_out_of_saddle(rider) ? RIDER_SPRINTING : 0) |
           (entry->has_crossed ? RIDER_FINISHED : 0) | (entry->link_lost ? RIDER_LINK_LOST : 0) |
           (entry->stand_in.ticks_left > 0 || entry_is_carried(entry) ? RIDER_STAND_IN : 0) |
           (is_on_road ? 0 : RIDER_OFF_ROAD);
}

RiderView race_rider(const Race *race, RiderNumber rider)
{
    if (rider < 1 || rider > race->bunch->count)
        return (RiderView){.flags = RIDER_OUT};
    const Entry *entry = &race->entries[rider - 1];
    const Rider *body = &race->bunch->riders[rider - 1];
    int finishers =
        race->finisher_counts[race->phase == PHASE_PEN ? 0 : entry->entrant.gate.category];
    int position = body->racing ? finishers + body->standing + 1 : entry->position;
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
        .energy = entry->entrant.bot ? entry->bot.energy.level : 1,
        .drinks = (uint16_t)entry->bot.drinks,
        .braking = rider_braking_reason(body),
        .wait_s = wait_s(race, entry, body),
        .position = entry->left_pen || race->options.solitary ? 0 : position,
        .flags = flags_of(race, entry, body),
        .bot = entry->entrant.bot,
    };
}

Whereabouts race_whereabouts(const Race *race, RiderNumber rider)
{
    assert(rider >= 1 && rider <= race->bunch->count);
    const Outcome *crossing = &race->entries[rider - 1].crossing;
    const Rider *body = &race->bunch->riders[rider - 1];
    if (race->entries[rider - 1].has_crossed)
        return (Whereabouts){rider, crossing->time_s, crossing->distance_m, crossing->speed_mps};
    return (Whereabouts){rider, (double)race->bunch->tick / TICK_HZ, body->distance_m,
                         body->speed_mps};
}

bool race_has_outcome(const Race *race, RiderNumber rider)
{
    return rider >= 1 && rider <= race->bunch->count && race->entries[rider - 1].status;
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
    /* Work is counted in whole ticks. */
    double start_s = entry->start_tick * TICK_S;
    double ridden_s = greater(
        (entry->has_crossed ? entry->finish_tick * TICK_S : outcome->time_s) - start_s, TICK_S);
    Result result = {
        .rider = outcome->index + 1,
        .bot = entry->entrant.bot,
        .status = outcome->status,
        .time_s = finished ? outcome->time_s - race_clock_zero_s(race, entry) : 0,
        .distance_m = outcome->distance_m,
        .avg_speed_kmh = KMH_PER_MPS * (outcome->distance_m - entry->from_m) /
                         greater(outcome->time_s - start_s, TICK_S),
        .max_speed_kmh = KMH_PER_MPS * entry->max_speed_mps,
        .avg_power_w = entry->work_j / ridden_s,
        .power_known = true,
        .from_trainer = entry->pedalled && !entry->pedalled_without_trainer,
        .estimated_power = entry->pedalled_on_estimate,
        .category = entry->entrant.gate.category,
        .late = entry->is_late,
        .stand_in_count = entry->stand_in.turns,
        .stand_in_s = (double)entry->stand_in.ticks_ridden / TICK_HZ,
        .start_s = start_s,
        .finish_s = finished ? outcome->time_s : 0,
        .finish_offset_m = finished ? outcome->offset_m : 0,
        .finish_speed_kmh = finished ? KMH_PER_MPS * outcome->speed_mps : 0,
        .split_count = race->options.lines.count,
    };
    memcpy(result.splits_ms, entry->splits_ms, sizeof result.splits_ms);
    return result;
}

bool race_rider_is_pedalling(const Race *race, RiderNumber rider, int *mark)
{
    const Entry *entry = &race->entries[rider - 1];
    *mark = entry->link_lost ? TRACE_LINK_LOST : entry->sensor_is_silent ? TRACE_SENSOR_SILENT : 0;
    return !entry->entrant.bot && race->bunch->riders[rider - 1].racing;
}

double race_rider_watts(const Race *race, RiderNumber rider, uint32_t end_tick)
{
    return ledger_second_w(race->entries[rider - 1].ledger, end_tick);
}

int race_rider_settlements(const Race *race, RiderNumber rider)
{
    return race->entries[rider - 1].settlements;
}

int race_settlements(const Race *race)
{
    return race->settlements;
}

void race_rider_state(const Race *race, RiderNumber rider, char state[RACE_STATE_SIZE])
{
    state[0] = '\0';
    if (rider < 1 || rider > race->bunch->count)
        return;
    const Entry *entry = &race->entries[rider - 1];
    bt_active_path(&race->trees[entry->entrant.model], &entry->bot.memory, state);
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
