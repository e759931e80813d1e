#include "server/race/outcomes.h"

#include "common/base/maths.h"

static const double IDLE_MPS = 0.05;

static Outcome outcome_now(const Race *race, int index, ResultStatus status, double time_s)
{
    const Rider *rider = &race->bunch->riders[index];
    return (Outcome){index,           status,
                     time_s,          clamp(bunch_earned_m(rider), 0, race->contest.finish_m),
                     rider->offset_m, rider->speed_mps};
}

static void stop_racing(Race *race, int index)
{
    race->entries[index].stand_in.ticks_left = 0;
    if (race->contest.awaited == &race->bunch->riders[index])
        race->contest.awaited = NULL;
}

static void decide(Race *race, Outcome outcome)
{
    Entry *entry = &race->entries[outcome.index];
    entry->status = outcome.status;
    race->outcomes[race->outcome_count++] = outcome;
    race->people_racing -= !entry->entrant.bot;
    if (race->outcome_count == race->bunch->count)
        race->phase = PHASE_OVER;
}

static void give_up_position(Race *race, Entry *entry)
{
    int category = entry->entrant.gate.category;
    for (Entry *other = race->entries; other < race->entries + race->bunch->count; other++)
        other->position -=
            other->entrant.gate.category == category && other->position > entry->position;
    race->finisher_counts[category]--;
    entry->position = 0;
}

void outcomes_take_out(Race *race, int index, ResultStatus status)
{
    Entry *entry = &race->entries[index];
    Outcome outcome = outcome_now(race, index, status, race->bunch->tick * TICK_S);
    if (entry_is_carried(entry)) {
        outcome = entry->crossing;
        outcome.status = status;
        give_up_position(race, entry);
    }
    stop_racing(race, index);
    decide(race, outcome);
    bunch_remove(&race->bunch->riders[index]);
}

void outcomes_claim(Race *race, int index)
{
    race->entries[index].link_lost = false;
    decide(race, race->entries[index].crossing);
}

static void cross(Race *race, int index, double time_s)
{
    Entry *entry = &race->entries[index];
    Rider *rider = &race->bunch->riders[index];
    entry->crossing = outcome_now(race, index, RESULT_FINISHED, time_s);
    entry->has_crossed = true;
    entry->finish_tick = race->bunch->tick;
    stop_racing(race, index);
    rider->racing = false;
    rider->controls.power_w = entry->cadence_rpm = 0;
}

static void time_lines(const Race *race, Entry *entry, const Rider *rider)
{
    const TimingLines *lines = &race->options.lines;
    for (; entry->lines_passed < lines->count; entry->lines_passed++) {
        double line_m = lines->items[entry->lines_passed].distance_m;
        if (bunch_earned_m(rider) < line_m)
            return;
        double time_s =
            bunch_crossing_time_s(race->bunch, rider, line_m) - race_clock_zero_s(race, entry);
        entry->splits_ms[entry->lines_passed] = (uint32_t)clamp(1000 * time_s + 0.5, 1, UINT32_MAX);
    }
}

static void tally(const Race *race, Entry *entry, const Rider *rider)
{
    entry->work_j += rider->controls.power_w * TICK_S;
    if (!entry->entrant.bot) {
        ledger_close_tick(entry->ledger, rider, race->bunch);
        if (race->bunch->tick % TICK_HZ == 0)
            stand_in_watch(&entry->stand_in, entry->work_j);
    }
    entry->max_speed_mps = greater(entry->max_speed_mps, rider->speed_mps);
    entry->idle_ticks = rider->speed_mps < IDLE_MPS ? entry->idle_ticks + 1 : 0;
    entry_note_source(entry, rider->controls.power_w);
    time_lines(race, entry, rider);
}

/* How the ride ends in this tick; status 0 if it goes on. */
static Outcome judge(Race *race, int index)
{
    Entry *entry = &race->entries[index];
    const Rider *rider = &race->bunch->riders[index];
    uint32_t tick = race->bunch->tick, end_tick = race->contest.end_tick;
    tally(race, entry, rider);
    if (bunch_earned_m(rider) >= race->contest.finish_m)
        cross(race, index, bunch_crossing_time_s(race->bunch, rider, race->contest.finish_m));
    else if (tick == end_tick && entry->pedalled)
        cross(race, index, (double)end_tick / TICK_HZ);
    else if ((end_tick && tick >= end_tick) || entry->idle_ticks >= RACE_IDLE_LIMIT_S * TICK_HZ ||
             tick >= (race->options.cutoff_s + race_clock_zero_s(race, entry)) * TICK_HZ)
        return outcome_now(race, index, entry->pedalled ? RESULT_DNF : RESULT_DNS, tick * TICK_S);
    return entry->has_crossed ? entry->crossing : (Outcome){0};
}

static bool beats(const Outcome *a, const Outcome *b)
{
    return a->time_s != b->time_s ? a->time_s < b->time_s : a->distance_m > b->distance_m;
}

/* Rides that end in one tick go by when in the tick they did, or by how far they got. */
static void insert_in_order(Outcome *endings, int count, Outcome ending)
{
    for (; count > 0 && beats(&ending, &endings[count - 1]); count--)
        endings[count] = endings[count - 1];
    endings[count] = ending;
}

static void take_position(Race *race, int index)
{
    Entry *entry = &race->entries[index];
    entry->position = ++race->finisher_counts[entry->entrant.gate.category];
    if (!entry->link_lost ||
        race->bunch->tick - entry->heard_tick <= RACE_LINK_FORGIVEN_S * TICK_HZ)
        decide(race, entry->crossing);
}

void outcomes_judge(Race *race)
{
    Bunch *bunch = race->bunch;
    int count = 0;
    for (int index = 0; index < bunch->count; index++) {
        const Entry *entry = &race->entries[index];
        if (entry->status || bunch->riders[index].held)
            continue;
        Outcome ending = {0};
        if (!entry_is_carried(entry))
            ending = judge(race, index);
        else if (bunch->tick - entry->finish_tick > RACE_CLAIM_S * TICK_HZ)
            ending = outcome_now(race, index, RESULT_DNF, bunch->tick * TICK_S);
        if (ending.status)
            insert_in_order(race->endings, count++, ending);
    }
    for (const Outcome *ending = race->endings; ending < race->endings + count; ending++)
        if (ending->status == RESULT_FINISHED)
            take_position(race, ending->index);
        else
            outcomes_take_out(race, ending->index, ending->status);
    if (count > 0)
        bunch_rank(bunch);
}
