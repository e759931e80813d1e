/* The one way into a race: who may do what, and when. */
#include "server/race/gates.h"

#include "common/base/maths.h"
#include "server/race/outcomes.h"
#include "server/sim/steering.h"

enum { GATE_MAX_S = 24 * 3600 };

static bool is_a_gate(Gate gate)
{
    return is_within(gate.start_s, 0, GATE_MAX_S) && is_within(gate.category, 0, CATEGORY_COUNT);
}

static bool is_possible(const Entrant *entrant)
{
    return is_within(entrant->mass_kg, BODY_MASS_MIN_KG, BODY_MASS_MAX_KG) &&
           is_within(entrant->bike_mass_kg, 0, 100) && is_within(entrant->drag_area_m2, 0.01, 2) &&
           is_within(entrant->ftp_w, 1, POWER_MAX_W) && is_within(entrant->reserve_j, 1, 1e6) &&
           is_within(entrant->sprint_w, 1, 4 * POWER_MAX_W) &&
           (unsigned)entrant->model < MODEL_COUNT &&
           (unsigned)entrant->character < CHARACTER_COUNT && is_a_gate(entrant->gate);
}

static bool join(Race *race, RiderNumber number, const Entrant *entrant)
{
    Bunch *bunch = race->bunch;
    bool is_late = (race->phase == PHASE_RACING || race->phase == PHASE_PAUSED) && !entrant->bot;
    if ((race->phase != PHASE_PEN && !is_late) || number != bunch->count + 1 ||
        bunch->count == bunch->capacity || !is_possible(entrant))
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
                 (BotKind){entrant->model, entrant->character, entrant->sprint_w, entrant->mass_kg},
                 random_stream(race->options.seed, number));
    else if (race->options.bots_wait && !race->contest.awaited)
        race->contest.awaited = rider;
    entry->ledger = entrant->bot ? NULL : ledger_create();
    race->people_racing += !entrant->bot;
    if (is_late)
        gates_admit_late(race, number - 1);
    return true;
}

static bool set_gate(Race *race, RiderNumber number, Gate gate)
{
    if (race->phase != PHASE_PEN || number < 1 || number > race->bunch->count || !is_a_gate(gate))
        return false;
    race->entries[number - 1].entrant.gate = gate;
    return true;
}

static bool fire_gun(Race *race)
{
    if (race->phase != PHASE_PEN)
        return false;
    race->phase = race->bunch->count > 0 ? PHASE_RACING : PHASE_OVER;
    for (int index = 0; index < race->bunch->count; index++)
        if (race->entries[index].left_pen)
            outcomes_take_out(race, index, RESULT_DNS);
    gates_line_up(race);
    return true;
}

static bool change_phase(Race *race, RacePhase from, RacePhase to)
{
    if (race->phase != from)
        return false;
    race->phase = to;
    return true;
}

static bool end_race(Race *race)
{
    if (race->phase != PHASE_RACING && race->phase != PHASE_PAUSED)
        return false;
    for (int index = 0; index < race->bunch->count; index++)
        if (!race->entries[index].status)
            outcomes_take_out(race, index, race->entries[index].pedalled ? RESULT_DNF : RESULT_DNS);
    bunch_rank(race->bunch);
    return true;
}

static bool pedal(const Race *race, Entry *entry, Rider *rider, const RaceInput *input)
{
    if (input->pedalling.power_w > POWER_MAX_W)
        return false;
    bool is_measured = input->pedalling.from_trainer && !input->pedalling.estimated;
    int power_w = is_measured || !race->options.trainers_only ? input->pedalling.power_w : 0;
    bool changed = entry->link_lost || rider->controls.power_w != power_w ||
                   entry->sensor_is_silent != input->pedalling.sensor_is_silent ||
                   entry->cadence_rpm != input->pedalling.cadence_rpm ||
                   entry->from_trainer != input->pedalling.from_trainer ||
                   entry->estimated != input->pedalling.estimated;
    entry->link_lost = false;
    entry->stand_in.ticks_left = 0;
    rider->controls.power_w = power_w;
    entry->sensor_is_silent = input->pedalling.sensor_is_silent;
    entry->cadence_rpm = input->pedalling.cadence_rpm;
    entry->from_trainer = input->pedalling.from_trainer;
    entry->estimated = input->pedalling.estimated;
    return changed;
}

/* Time that no reading stands for is credited with no more than the rider's usual watts, so that
 * neither pulling the cable nor spacing its readings out prolongs a sprint. */
static bool settle(Race *race, Entry *entry, const Rider *rider, Stall stall)
{
    uint32_t tick = race->bunch->tick;
    if (!rider->racing || stall.began == 0 || tick == entry->start_tick)
        return false;
    double power_w = rider->controls.power_w, usual_w = stand_in_usual_w(&entry->stand_in);
    if (entry->link_lost) {
        entry->heard_tick = (uint32_t)clamp((double)tick - stall.began, 0, entry->heard_tick);
        power_w = usual_w;
        stall.lasts = 0;
    } else if (entry->stand_in.seconds_seen == 0) {
        usual_w = POWER_MAX_W; /* nothing is usual yet */
    }
    double gained_j = ledger_settle(entry->ledger, tick, stall, power_w, usual_w);
    entry->work_j += gained_j;
    entry->settlements += gained_j != 0;
    race->settlements += gained_j != 0;
    if (stall.lasts)
        entry_note_source(entry, power_w);
    return true;
}

static bool follow_workout(Race *race, uint32_t target_w, uint32_t end_s)
{
    if (race->options.company != COMPANY_WORKOUT || target_w > POWER_MAX_W)
        return false;
    race->contest.target_w = target_w;
    race->contest.end_tick =
        (uint32_t)greater(lesser(end_s, race->options.duration_s) * TICK_HZ, race->bunch->tick + 1);
    return true;
}

static bool apply_to_person(Race *race, int index, const RaceInput *input)
{
    Entry *entry = &race->entries[index];
    Rider *rider = &race->bunch->riders[index];
    if (entry->entrant.bot || entry->status || (entry->left_pen && input->kind != INPUT_LINK_BACK))
        return false;
    if (entry_is_carried(entry) && (input->kind == INPUT_POWER || input->kind == INPUT_LINK_BACK)) {
        outcomes_claim(race, index);
        return true;
    }
    switch (input->kind) {
    case INPUT_POWER:
        return pedal(race, entry, rider, input);
    case INPUT_SETTLE:
        return settle(race, entry, rider, input->stall);
    case INPUT_WORKOUT:
        return follow_workout(race, input->workout.target_w, input->workout.end_s);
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
            outcomes_take_out(race, index, rider->held ? RESULT_DNS : RESULT_DNF);
        bunch_rank(race->bunch);
        return true;
    case INPUT_LINK_LOST:
        if (entry->link_lost)
            return false;
        entry->link_lost = true;
        entry->heard_tick = entry->coasting_tick = race->bunch->tick;
        rider->controls.power_w = 0;
        stand_in_begin(&entry->stand_in, entry->entrant.ftp_w);
        if (entry->stand_in.ticks_left == 0)
            entry->cadence_rpm = 0;
        return true;
    case INPUT_LINK_BACK:
        if (!entry->link_lost && !entry->left_pen)
            return false;
        entry->link_lost = entry->left_pen = false;
        rider->controls.power_w = entry->stand_in.ticks_left = 0;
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
    case INPUT_GATE:
        return set_gate(race, input->rider, input->gate);
    case INPUT_GUN:
        return fire_gun(race);
    case INPUT_END:
        return end_race(race);
    case INPUT_PAUSE:
        return change_phase(race, PHASE_RACING, PHASE_PAUSED);
    case INPUT_RESUME:
        return change_phase(race, PHASE_PAUSED, PHASE_RACING);
    default:
        return input->rider >= 1 && input->rider <= race->bunch->count &&
               apply_to_person(race, input->rider - 1, input);
    }
}
