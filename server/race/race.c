/* The rules of a race, on top of the bunch. */
#include "server/race/race.h"

#include "common/base/maths.h"
#include "common/base/memory.h"
#include "server/bots/bot.h"
#include "server/bots/companion.h"
#include "server/bots/paper.h"
#include "server/bots/racer.h"
#include "server/race/ledger.h"
#include "server/race/person_steering.h"
#include "server/race/race_coder.h"
#include "server/race/referee.h"
#include "server/race/stand_in.h"
#include "server/sim/steering.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    int index;
    ResultStatus status;
    double time_s, distance_m; /* when and where it was decided */
    double offset_m, speed_mps;
    double cut_m; /* the line at which the rider was eliminated, or 0 */
} Outcome;

/* What the race knows about a rider, beside what the bunch does. */
typedef struct {
    ResultStatus status; /* 0 while there is no outcome */
    bool has_crossed;    /* the line, or the end of the time */
    int lines_passed, idle_ticks;
    bool from_trainer, estimated, sensor_is_silent;
    bool link_lost, left_pen, is_late, is_placed, is_solitary;
    bool pedalled, pedalled_without_trainer, pedalled_on_estimate;
    uint8_t cadence_rpm;
    bool is_bot; /* these two as the entrant has them */
    uint8_t model;
    double work_j, max_speed_mps;
    Bot bot;

    PersonSteering steering;

    /* A bot's tick reads none of the fields below, so they are not prefetched. */
    Entrant entrant;
    uint32_t start_tick, coasting_tick, finish_tick;
    uint32_t late_ticks; /* from their team's start, in a time trial, to their own */
    bool has_entered;    /* with the referee */
    uint32_t heard_tick; /* the last before the link was lost */
    int position;        /* on the road, once over the line */
    Outcome crossing;
    double from_m;        /* where a late rider joined, or a rider was placed */
    LinePlace line_place; /* a person's, since line_tick */
    uint32_t line_tick;
    StandIn stand_in;
    Ledger *ledger; /* a person's */
    int settlements;
} Entry;

/* Those of a team who have entered a team time trial. */
typedef struct {
    uint32_t start_tick; /* of the first */
    int count;
} TeamFile;

/* What every tick reads comes first. */
struct Race {
    RacePhase phase;
    int outcome_count, people_racing;
    uint32_t next_gate_tick; /* nobody who is held starts before it */
    Bunch *bunch;
    Entry *entries; /* these two in step with the bunch's riders */
    Splits *splits;
    const FormatRules *rules;
    const Referee *referee;
    void *refereeing; /* its state */
    Teams *teams;     /* from the gun, if bots race for any in a bunch */
    Contest contest;
    BtTree trees[MODEL_COUNT];
    RaceOptions options;
    Outcome *outcomes;
    Outcome *endings; /* room to sort those of one tick */
    TeamFile *files;  /* by team number */
    int grid_size;
    bool is_crowded, has_waves;
    int settlements; /* of all riders */
    int finisher_counts[CATEGORY_COUNT + 1];
};

/* False for NaN. */
static bool is_within(double value, double low, double high)
{
    return value >= low && value <= high;
}

/* Over the line, with a finish that is still to be claimed. */
static bool entry_is_carried(const Entry *entry)
{
    return entry->has_crossed && !entry->status;
}

/* Call whenever watts are credited, to record whether they came from a trainer or an estimate. */
static void entry_note_source(Entry *entry, double power_w)
{
    if (power_w > 0) {
        entry->pedalled = true;
        entry->pedalled_without_trainer |= !entry->from_trainer;
        entry->pedalled_on_estimate |= entry->estimated;
    }
}

static bool may_have_waves(const Race *race)
{
    return race->rules->start == START_TOGETHER && !race->options.from_s;
}

/* When the rider's clock started, in seconds from the gun. A late rider is timed from their pen's
 * start, except in a time trial. */
static double clock_zero_s(const Race *race, const Entry *entry)
{
    if (format_has_own_clocks(race->options.format))
        return (entry->start_tick - entry->late_ticks) * TICK_S;
    return race->options.has_pens || may_have_waves(race) ? entry->entrant.gate.start_s : 0;
}

static void note_time(const Race *race, const Entry *entry, int line, double time_s)
{
    if (race->referee->note_time)
        race->referee->note_time(race->refereeing, (int)(entry - race->entries), line, time_s);
}

/* ---- Starts: who goes when, and from where ---- */

static const double BEHIND_THE_LAST_M = 4, MOVING_MPS = 2;

static void hold(Race *race, int index, int slot)
{
    Entry *entry = &race->entries[index];
    entry->start_tick = (uint32_t)greater(entry->entrant.gate.start_s * TICK_HZ, race->bunch->tick);
    entry->bot.start_tick = entry->start_tick;
    bunch_hold(race->bunch, index, slot);
    race->next_gate_tick = (uint32_t)lesser(race->next_gate_tick, entry->start_tick);
}

static bool is_mass_start(const Race *race)
{
    for (int index = 0; index < race->bunch->count; index++)
        if (race->entries[index].entrant.gate.start_s || race->entries[index].entrant.gate.category)
            return false;
    return !format_has_own_clocks(race->options.format) && !race->is_crowded &&
           race->bunch->count <= race->grid_size;
}

typedef struct {
    int riders, people;
} Headcount;

static void count_in(Headcount *count, const Entry *entry)
{
    count->riders++;
    count->people += !entry->is_bot;
}

static bool overfills_grid(const Race *race, Headcount count)
{
    return count.riders > race->grid_size || count.people > GRID_PEOPLE_MAX;
}

/* Counts who starts at each time. Returns each rider's place on the grid of their start; free()
 * it. */
static int *gates_survey(Race *race)
{
    int count = race->bunch->count, latest_s = 0, starters = 0;
    for (int index = 0; index < count; index++)
        latest_s = (int)greater(latest_s, race->entries[index].entrant.gate.start_s);
    Headcount *by_start = memory_zeroed(latest_s + 1, sizeof *by_start);
    int *slots = memory_zeroed(count, sizeof *slots);
    const Gate *firsts[CATEGORY_COUNT + 1] = {0};
    for (int index = 0; index < count; index++) {
        const Gate *gate = &race->entries[index].entrant.gate;
        if (race->entries[index].status)
            continue;
        starters++;
        slots[index] = by_start[gate->start_s].riders;
        count_in(&by_start[gate->start_s], &race->entries[index]);
        race->is_crowded |= overfills_grid(race, by_start[gate->start_s]);
        firsts[gate->category] = firsts[gate->category] ? firsts[gate->category] : gate;
        race->has_waves |= may_have_waves(race) && gate->start_s != firsts[gate->category]->start_s;
    }
    /* A handicap is meant to come together. */
    race->is_crowded |= race->rules->start == START_WEAKEST_FIRST && starters > race->grid_size;
    free(by_start);
    return slots;
}

/* In single file, and all on the clock of the first of them to come. */
static void hold_with_team(Race *race, int index)
{
    Entry *entry = &race->entries[index];
    TeamFile alone = {0};
    TeamFile *file = entry->entrant.gate.team ? &race->files[entry->entrant.gate.team] : &alone;
    hold(race, index, file->count * race->bunch->grid_columns);
    if (file->count++ == 0)
        file->start_tick = entry->start_tick;
    if (file->start_tick < entry->start_tick)
        entry->late_ticks = entry->start_tick - file->start_tick;
}

static void enter(Race *race, int index)
{
    Entry *entry = &race->entries[index];
    const Entrant *entrant = &entry->entrant;
    entry->has_entered = true;
    if (race->teams)
        teams_enter(race->teams, index,
                    (TeamMember){entrant->gate.team, entrant->gate.category, !entrant->bot,
                                 entrant->sprint_w});
    if (race->referee->enter)
        race->referee->enter(race->refereeing, index, &entry->entrant);
}

/* At the gun. Riders who start together get a grid of their own. */
static void gates_line_up(Race *race)
{
    int *slots = gates_survey(race);
    bool has_gates = !is_mass_start(race);
    StartRule start = race->rules->start;
    bool on_the_line = start == START_RIDERS_APART || race->is_crowded;
    for (int index = 0; index < race->bunch->count; index++) {
        if (race->entries[index].status)
            continue;
        race->entries[index].is_solitary = race->is_crowded && start != START_TEAMS_APART;
        if (start == START_TEAMS_APART)
            hold_with_team(race, index);
        else if (has_gates && !race->entries[index].is_placed)
            hold(race, index, on_the_line ? index % race->bunch->grid_columns : slots[index]);
        enter(race, index);
    }
    free(slots);
    bunch_rank(race->bunch);
}

/* On every tick, before anybody moves. */
static void gates_open(Race *race)
{
    Bunch *bunch = race->bunch;
    if (bunch->tick < race->next_gate_tick)
        return;
    race->next_gate_tick = UINT32_MAX;
    for (int index = 0; index < bunch->count; index++) {
        const Entry *entry = &race->entries[index];
        if (!bunch->riders[index].held)
            continue;
        if (bunch->tick < entry->start_tick) {
            race->next_gate_tick = (uint32_t)lesser(race->next_gate_tick, entry->start_tick);
            continue;
        }
        bunch_release(bunch, index, entry->entrant.gate.category,
                      race->rules->shelter == SHELTER_NOBODY || entry->is_solitary);
    }
}

static const Rider *last_on_the_road(const Bunch *bunch, int category)
{
    const RunningOrder *standings = &bunch->pens[category];
    for (int place = standings->count - 1; place >= 0; place--) {
        const Rider *rider = &bunch->riders[standings->order[place]];
        if (rider->speed_mps > MOVING_MPS)
            return rider;
    }
    return NULL;
}

static void put_on_road(Race *race, int index, double distance_m, double speed_mps)
{
    Entry *entry = &race->entries[index];
    entry->from_m = distance_m;
    bunch_place(race->bunch, index, distance_m, speed_mps);
    while (entry->lines_passed < race->options.lines.count &&
           race->options.lines.items[entry->lines_passed].distance_m <= distance_m)
        entry->lines_passed++;
}

/* In a wave that is still to start, behind those who came in time. */
static void hold_late(Race *race, int index)
{
    Entry *entry = &race->entries[index];
    Gate gate = entry->entrant.gate;
    Headcount mates = {0};
    for (const Entry *other = race->entries; other < entry; other++)
        if (other->has_entered && other->entrant.gate.start_s == gate.start_s)
            count_in(&mates, other);
        else if (other->has_entered && other->entrant.gate.category == gate.category)
            race->has_waves |= may_have_waves(race);
    count_in(&mates, entry);
    entry->is_solitary = race->is_crowded || overfills_grid(race, mates);
    bool waits = race->has_waves && (uint32_t)gate.start_s * TICK_HZ > race->bunch->tick;
    hold(race, index, waits && !entry->is_solitary ? mates.riders - 1 : 0);
}

/* A late rider is put at the back of the race, where there is a wheel to follow and nobody loses a
 * place. Where that would be a gift, they start at the line. */
static void gates_admit_late(Race *race, int index)
{
    Entry *entry = &race->entries[index];
    Bunch *bunch = race->bunch;
    LateRule rule = race->rules->late;
    if (race->rules->start == START_TEAMS_APART)
        hold_with_team(race, index);
    else
        hold_late(race, index);
    bunch_rank(bunch);
    entry->is_late =
        rule == LATE_AFTER_ALL ? entry->late_ticks > 0 : entry->start_tick == bunch->tick;
    const Rider *wheel = rule == LATE_AT_BACK
                             ? last_on_the_road(bunch, entry->entrant.gate.category)
                         : rule == LATE_BESIDE_LEADER ? race->contest.leader
                                                      : NULL;
    if (entry->is_late && wheel && wheel->distance_m >= BEHIND_THE_LAST_M) {
        put_on_road(race, index, wheel->distance_m - BEHIND_THE_LAST_M, wheel->speed_mps);
        if (rule == LATE_BESIDE_LEADER)
            bunch_place_across(bunch, index, wheel->offset_m > 0 ? -FAR_M : FAR_M);
    }
    enter(race, index);
}

/* ---- Outcomes ---- */

/* How each ride ends.
 *
 * Somebody who is carried over the line, having had no link for more than RACE_LINK_FORGIVEN_S, may
 * have gone home. Their crossing is kept, but they have no outcome until they come back to claim it
 * as a finish, or RACE_CLAIM_S have passed and it is a DNF. */

enum { JUDGED_AHEAD = 12 }; /* riders, who are prefetched */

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
    race->people_racing -= !entry->is_bot;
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

/* Without a finish. */
static void outcomes_take_out(Race *race, int index, ResultStatus status)
{
    Entry *entry = &race->entries[index];
    Outcome outcome = outcome_now(race, index, status, race->bunch->tick * TICK_S);
    if (entry_is_carried(entry)) {
        outcome = entry->crossing;
        outcome.status = status;
        give_up_position(race, entry);
        note_time(race, entry, race->options.lines.count, 0);
    }
    stop_racing(race, index);
    decide(race, outcome);
    bunch_remove(&race->bunch->riders[index]);
}

/* For somebody who was carried, and is back. */
static void outcomes_claim(Race *race, int index)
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
    rider->controls.power_w = rider->controls.help_w = entry->cadence_rpm = 0;
    rider->controls.brake_to_mps = entry->is_bot ? rider->controls.brake_to_mps : SPEED_MAX_MPS;
}

/* An eliminated rider is placed at once, with or without a link: they have nothing more to gain. */
static void outcomes_dismiss(Race *race, Dismissal dismissal)
{
    Entry *entry = &race->entries[dismissal.index];
    if (!dismissal.position) {
        outcomes_take_out(race, dismissal.index, RESULT_DNS);
        return;
    }
    cross(race, dismissal.index, race->bunch->tick * TICK_S);
    entry->crossing.cut_m = dismissal.line_m;
    entry->position = dismissal.position;
    decide(race, entry->crossing);
}

static void time_lines(const Race *race, Entry *entry, const Rider *rider)
{
    const TimingLines *lines = &race->options.lines;
    for (; entry->lines_passed < lines->count; entry->lines_passed++) {
        double line_m = lines->items[entry->lines_passed].distance_m;
        if (bunch_earned_m(rider) < line_m)
            return;
        double time_s =
            bunch_crossing_time_s(race->bunch, rider, line_m) - clock_zero_s(race, entry);
        race->splits[entry - race->entries].ms[entry->lines_passed] =
            (uint32_t)clamp(1000 * time_s + 0.5, 1, UINT32_MAX);
        note_time(race, entry, entry->lines_passed, time_s);
    }
}

static void tally(const Race *race, Entry *entry, const Rider *rider)
{
    entry->work_j += rider->controls.power_w * TICK_S;
    if (!entry->is_bot) {
        ledger_close_tick(entry->ledger, rider, race->bunch);
        if (race->bunch->tick % TICK_HZ == 0)
            stand_in_watch(&entry->stand_in, entry->work_j);
    }
    entry->max_speed_mps = greater(entry->max_speed_mps, rider->speed_mps);
    entry->idle_ticks = rider->speed_mps < IDLE_MPS ? entry->idle_ticks + 1 : 0;
    entry_note_source(entry, rider->controls.power_w);
    time_lines(race, entry, rider);
}

/* Where nothing scores and the end is set, a long stop holds nobody up. */
static bool has_stood_too_long(const Race *race, const Entry *entry)
{
    return entry->idle_ticks >= RACE_IDLE_LIMIT_S * TICK_HZ &&
           (format_is_scored(race->options.format) || !race->contest.end_tick);
}

/* After the tally: false for nearly everybody, and quick to say so. */
static bool may_end(const Race *race, const Entry *entry, const Rider *rider)
{
    return entry->has_crossed || bunch_earned_m(rider) >= race->contest.finish_m ||
           entry->idle_ticks >= RACE_IDLE_LIMIT_S * TICK_HZ;
}

/* How the ride ends in this tick; status 0 if it goes on. */
static Outcome judge(Race *race, int index)
{
    Entry *entry = &race->entries[index];
    const Rider *rider = &race->bunch->riders[index];
    uint32_t tick = race->bunch->tick, end_tick = race->contest.end_tick;
    if (entry_is_carried(entry))
        return tick - entry->finish_tick > RACE_CLAIM_S * TICK_HZ
                   ? outcome_now(race, index, RESULT_DNF, tick * TICK_S)
                   : (Outcome){0};
    if (bunch_earned_m(rider) >= race->contest.finish_m)
        cross(race, index, bunch_crossing_time_s(race->bunch, rider, race->contest.finish_m));
    else if (tick == end_tick && entry->pedalled)
        cross(race, index, (double)end_tick / TICK_HZ);
    else if ((end_tick && tick >= end_tick) || has_stood_too_long(race, entry) ||
             tick >= (race->options.cutoff_s + clock_zero_s(race, entry)) * TICK_HZ)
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
    note_time(race, entry, race->options.lines.count,
              entry->crossing.time_s - clock_zero_s(race, entry));
    if (!entry->link_lost ||
        race->bunch->tick - entry->heard_tick <= RACE_LINK_FORGIVEN_S * TICK_HZ)
        decide(race, entry->crossing);
}

/* Unless the referee says otherwise, a prime is among people, as only they score. */
static bool is_rival_at(const Race *race, const Entry *entry, const Entry *other, int line)
{
    if (other->entrant.gate.category != entry->entrant.gate.category)
        return false;
    if (race->referee->is_rival)
        return race->referee->is_rival(race->refereeing, (int)(entry - race->entries),
                                       (int)(other - race->entries), line);
    return !other->entrant.bot || !line_is_prime(race->options.lines.items[line].kind);
}

/* Among those who have passed it. */
static LinePlace place_at_last_line(const Race *race, const Entry *entry)
{
    int line = entry->lines_passed - 1;
    uint32_t own_ms = race->splits[entry - race->entries].ms[line];
    LinePlace place = {.line = (uint8_t)entry->lines_passed, .place = own_ms > 0};
    for (const Entry *other = race->entries; other < race->entries + race->bunch->count; other++) {
        uint32_t other_ms = race->splits[other - race->entries].ms[line];
        if (!other_ms || other_ms >= own_ms || !is_rival_at(race, entry, other, line))
            continue;
        place.place++;
        if (own_ms - other_ms > place.behind_ms) {
            place.behind_ms = own_ms - other_ms;
            place.leader = (RiderNumber)(other - race->entries + 1);
        }
    }
    return place;
}

/* After each bunch_step. */
static void outcomes_judge(Race *race)
{
    Bunch *bunch = race->bunch;
    int count = 0;
    bool has_new_split = false;
    bool is_time_up = bunch->tick >= race->options.cutoff_s * TICK_HZ ||
                      (race->contest.end_tick && bunch->tick >= race->contest.end_tick);
    const int *end = bunch->awake + bunch->awake_count;
    for (const int *index = bunch->awake; index < end; index++) {
        if (end - index > JUDGED_AHEAD) {
            memory_prefetch(&race->entries[index[JUDGED_AHEAD]], offsetof(Entry, bot));
            memory_prefetch(&bunch->riders[index[JUDGED_AHEAD]], offsetof(Rider, controls.help_w));
        }
        Entry *entry = &race->entries[*index];
        const Rider *rider = &bunch->riders[*index];
        if (entry->status || rider->held)
            continue;
        if (!entry->has_crossed)
            tally(race, entry, rider);
        has_new_split |= !entry->is_bot && entry->line_place.line != entry->lines_passed;
        if (!is_time_up && !may_end(race, entry, rider))
            continue;
        Outcome ending = judge(race, *index);
        if (ending.status)
            insert_in_order(race->endings, count++, ending);
    }
    for (int index = 0; has_new_split && index < bunch->count; index++) {
        Entry *entry = &race->entries[index];
        if (entry->is_bot || entry->line_place.line == entry->lines_passed)
            continue;
        entry->line_place = place_at_last_line(race, entry);
        entry->line_tick = bunch->tick;
    }
    for (const Outcome *ending = race->endings; ending < race->endings + count; ending++)
        if (ending->status == RESULT_FINISHED)
            take_position(race, ending->index);
        else
            outcomes_take_out(race, ending->index, ending->status);
    for (Dismissal dismissal;
         race->referee->review && race->referee->review(race->refereeing, &dismissal); count++)
        outcomes_dismiss(race, dismissal);
    if (count > 0)
        bunch_rank(bunch);
}

/* ---- Making a race, and its tick ---- */

enum {
    /* A short dropout should not cost a rider their place in the bunch. */
    LINK_GRACE_TICKS = 3 * TICK_HZ,
    ROLL_ON_TICKS = 4 * TICK_HZ,
    ROLL_OUT_TICKS = 12 * TICK_HZ,
    PREFETCH_AHEAD = 4,    /* riders */
    TREE_STEPS_AHEAD = 32, /* the top of a tree */
    LISTED_AHEAD = 128,
    PEDALLED_TOGETHER = 16,
    LONGEST_S = 30000000, /* its ticks fit 32 bits */
};

static const double ROLL_OUT_BRAKING_MPS2 = 0.7, IN_THE_WAY_MPS = 5;

static bool resolve_format(RaceOptions *options, Error *err)
{
    if ((unsigned)options->format >= FORMAT_COUNT)
        return error_set(err, ERR_RANGE, "this program does not know the format");
    const FormatRules *rules = &FORMATS[options->format];
    const PacePlan *paces = &options->paces;
    options->counts = options->counts ? options->counts : TEAM_COUNTS_USUAL;
    options->keep_together |= rules->keep_together == OPTION_ALWAYS;
    if (options->keep_together && rules->keep_together == OPTION_NEVER)
        return error_set(err, ERR_RANGE, "nobody is kept with the group in a %s", rules->title);
    if (!is_within(options->counts, 1, TEAM_SIZE_MAX))
        return error_set(err, ERR_RANGE, "from 1 to %d of a team can count", TEAM_SIZE_MAX);
    if (!is_within(options->pace_wkg, 0, WKG_MAX + 1))
        return error_set(err, ERR_RANGE, "nobody rides at that pace");
    if (options->from_s && rules->score != SCORE_TIME)
        return error_set(err, ERR_RANGE, "a %s cannot begin part-way", rules->title);
    if (!is_within(paces->count, 0, rules->end == END_WITH_WORKOUT ? PACE_STEPS_MAX : 0))
        return error_set(err, ERR_RANGE, "a %s cannot follow that workout", rules->title);
    if (paces->count > 0) {
        options->duration_s = (int)clamp(paces->steps[paces->count - 1].end_s, 1, LONGEST_S);
        options->cutoff_s = options->duration_s;
    }
    return true;
}

static bool resolve_options(RaceOptions *options, Error *err)
{
    const RaceAir *air = &options->air;
    if (!resolve_format(options, err) || !course_resolve_laps(options->course, &options->laps, err))
        return false;
    if (!is_within(options->capacity, 1, RACE_RIDERS_MAX))
        return error_set(err, ERR_RANGE, "a race holds from 1 to %d riders", RACE_RIDERS_MAX);
    if (!is_within(air->density_kgm3, 0.1, 2) ||
        !is_within(fabs(air->wind_east_mps) + fabs(air->wind_north_mps), 0, 2 * WIND_MAX_MPS) ||
        !is_within(air->temperature_c, TEMPERATURE_MIN_C, TEMPERATURE_MAX_C) ||
        !is_within(air->humidity_pct, 0, 100))
        return error_set(err, ERR_RANGE, "the air is not like any on Earth");
    if (!is_within(options->duration_s, 0, LONGEST_S) || !is_within(options->from_s, 0, LONGEST_S))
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
    if (referee_for(options->format)->tree)
        return referee_for(options->format)->tree();
    return FORMATS[options->format].shelter == SHELTER_NOBODY ? time_triallist_tree()
                                                              : racer_tree();
}

Race *race_create(const RaceOptions *options, Error *err)
{
    RaceOptions resolved = *options;
    if (!resolve_options(&resolved, err))
        return NULL;
    Race *race = memory_zeroed(1, sizeof(Race));
    race->options = resolved;
    race->rules = &FORMATS[resolved.format];
    race->referee = referee_for(resolved.format);
    race->phase = PHASE_PEN;
    race->bunch = bunch_create(resolved.course, &resolved.air, resolved.capacity);
    race->bunch->tick = (uint32_t)resolved.from_s * TICK_HZ;
    race->entries = memory_zeroed(race->bunch->capacity, sizeof(Entry));
    race->splits = memory_zeroed(race->bunch->capacity, sizeof(Splits));
    race->outcomes = memory_zeroed(race->bunch->capacity, sizeof(Outcome));
    race->endings = memory_zeroed(race->bunch->capacity, sizeof(Outcome));
    race->files = memory_zeroed(race->bunch->capacity + 1, sizeof(TeamFile));
    race->grid_size = race_grid_size(resolved.course);
    race->contest = (Contest){.bunch = race->bunch,
                              .book = road_book_create(resolved.course, &race->bunch->road),
                              .air = resolved.air,
                              .pace_wkg = resolved.pace_wkg,
                              .finish_m = resolved.laps * resolved.course->length_m,
                              .first_tick = race->bunch->tick,
                              .end_tick = (uint32_t)resolved.duration_s * TICK_HZ};
    race->contest.finish_s = road_book_time_s(&race->contest.book, race->contest.finish_m);
    TimingLines *primes = &race->contest.primes;
    for (int i = 0; i < resolved.lines.count; i++)
        if (line_is_prime(resolved.lines.items[i].kind))
            primes->items[primes->count++] = resolved.lines.items[i];
    bt_compile(&race->trees[MODEL_RACE], tree_for(&resolved));
    bt_compile(&race->trees[MODEL_PAPER],
               race->referee->is_for_paper_bots_too ? tree_for(&resolved) : paper_tree());
    if (race->referee->create)
        race->refereeing = race->referee->create(
            (Venue){&race->options, race->bunch, &race->contest, race->splits});
    return race;
}

void race_destroy(Race *race)
{
    if (!race)
        return;
    for (int index = 0; index < race->bunch->count; index++)
        free(race->entries[index].ledger);
    if (race->referee->destroy)
        race->referee->destroy(race->refereeing);
    teams_destroy(race->teams);
    road_book_free(&race->contest.book);
    bunch_destroy(race->bunch);
    free(race->entries);
    free(race->splits);
    free(race->outcomes);
    free(race->endings);
    free(race->files);
    free(race);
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
    if (race->teams)
        person_steering_take_lead_out(&entry->steering, bunch, index,
                                      teams_called_pilot(race->teams, index));
    person_steering_step(&entry->steering, bunch, index, race->contest.target_w);
    if (rider == race->contest.awaited)
        race->contest.awaited_wkg = entry->steering.lasting_w / rider->mass_kg;
    controls->pull_over =
        entry->link_lost && bunch->tick - entry->coasting_tick >= LINK_GRACE_TICKS;
    controls->sets_pace &= !entry->link_lost;
}

/* Finishers coast clear of the sprint behind them, then slow down and stop at the roadside. */
static void roll_out(const Entry *entry, Rider *rider, uint32_t tick)
{
    uint32_t ticks = tick - entry->finish_tick;
    Controls *controls = &rider->controls;
    controls->line = (LineChoice){SWARM_NORMAL, 0, FAR_M};
    controls->pull_over =
        ticks >= ROLL_OUT_TICKS || (ticks >= ROLL_ON_TICKS && rider->speed_mps < IN_THE_WAY_MPS);
    if (ticks >= ROLL_ON_TICKS)
        controls->brake_to_mps = greater(rider->speed_mps - ROLL_OUT_BRAKING_MPS2 * TICK_S, 0);
    controls->are_final = entry->status && ticks >= ROLL_OUT_TICKS && rider->speed_mps == 0;
}

/* Returns true for a bot, which has made its plan but has yet to pedal. */
static bool set_controls(Race *race, int index, BtAgent *agent)
{
    Entry *entry = &race->entries[index];
    Rider *rider = &race->bunch->riders[index];
    if (!rider->present || rider->held)
        return false;
    if (!rider->racing) {
        roll_out(entry, rider, race->bunch->tick);
        return false;
    }
    if (entry->is_bot) {
        *agent = (BtAgent){&entry->bot, rider, index, &race->contest};
        bot_plan(&race->trees[entry->model], agent);
        return true;
    }
    steer_person(race, entry, rider, index);
    if (race->referee->steer)
        race->referee->steer(race->refereeing, index, &entry->steering, !entry->link_lost);
    ledger_open_tick(entry->ledger, rider, race->bunch, !entry->link_lost);
    return false;
}

/* On a busy server nothing is still cached from the last tick. Unless these are inlined, gcc
 * drops them as having no effect. */
__attribute__((always_inline)) static inline void prefetch_rider(const Race *race, int turn)
{
    const Bunch *bunch = race->bunch;
    int index = bunch->awake[turn];
    memory_prefetch(&bunch->riders[index], sizeof(Rider));
    memory_prefetch(&race->entries[index], offsetof(Entry, entrant));
    memory_prefetch(&bunch->neighbours.spots[turn], sizeof(Spot));
}

/* Once the rider has arrived. */
__attribute__((always_inline)) static inline void prefetch_road(const Race *race, int turn)
{
    const Bunch *bunch = race->bunch;
    const Rider *rider = &bunch->riders[bunch->awake[turn]];
    memory_prefetch(rider->stretch, 2 * sizeof(Stretch));
    __builtin_prefetch(road_book_at(&race->contest.book, rider->lap_m));
}

/* What a tick starts with, asked for all at once and not as each part leads to the next. */
__attribute__((always_inline)) static inline void prefetch_race(const Race *race)
{
    const Bunch *bunch = race->bunch;
    memory_prefetch(bunch, sizeof *bunch);
    memory_prefetch(&race->contest, sizeof race->contest);
    memory_prefetch(race->trees, TREE_STEPS_AHEAD * sizeof(BtStep));
    memory_prefetch(&race->options, offsetof(RaceOptions, paces));
    memory_prefetch(race->entries, offsetof(Entry, entrant));
    memory_prefetch(bunch->riders, sizeof(Rider));
    memory_prefetch(bunch->awake, LISTED_AHEAD * sizeof(int));
    memory_prefetch(bunch->pens[0].order, LISTED_AHEAD * sizeof(int));
}

static void set_all_controls(Race *race)
{
    const Bunch *bunch = race->bunch;
    BtAgent planned[PEDALLED_TOGETHER];
    int count = bunch->awake_count, planned_count = 0;
    for (int turn = 0; turn < PREFETCH_AHEAD && turn < count; turn++)
        prefetch_rider(race, turn);
    for (int turn = 0; turn < count; turn++) {
        if (turn + PREFETCH_AHEAD < count)
            prefetch_rider(race, turn + PREFETCH_AHEAD);
        if (turn + PREFETCH_AHEAD / 2 < count)
            prefetch_road(race, turn + PREFETCH_AHEAD / 2);
        planned_count += set_controls(race, bunch->awake[turn], &planned[planned_count]);
        if (planned_count == PEDALLED_TOGETHER) {
            bots_pedal(planned, planned_count);
            planned_count = 0;
        }
    }
    bots_pedal(planned, planned_count);
}

void race_step(Race *race)
{
    if (race->phase != PHASE_RACING)
        return;
    Bunch *bunch = race->bunch;
    prefetch_race(race);
    gates_open(race);
    if (race->referee->prepare)
        race->referee->prepare(race->refereeing);
    if (race->teams && bunch->tick % TEAMS_PERIOD == 0)
        teams_review(race->teams);
    set_all_controls(race);
    bunch_step(bunch);
    outcomes_judge(race);
}

/* ---- Inputs: who may do what, and when ---- */

static bool is_a_gate(Gate gate)
{
    return is_within(gate.start_s, 0, GATE_MAX_S) && is_within(gate.category, 0, CATEGORY_COUNT);
}

bool race_entrant_is_possible(const Entrant *entrant)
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
        bunch->count == bunch->capacity || !race_entrant_is_possible(entrant) ||
        entrant->gate.team > race->options.capacity)
        return false;
    Entry *entry = &race->entries[bunch->count];
    entry->entrant = *entrant;
    entry->is_bot = entrant->bot;
    entry->model = (uint8_t)entrant->model;
    entry->steering = PERSON_STEERING_AT_START;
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
    /* They are not refused, since whoever numbers the riders cannot know the tick. */
    if (entry->is_late && race->rules->late == LATE_NEVER)
        outcomes_take_out(race, number - 1, RESULT_DNS);
    return true;
}

static bool set_gate(Race *race, RiderNumber number, Gate gate)
{
    if (race->phase != PHASE_PEN || number < 1 || number > race->bunch->count || !is_a_gate(gate) ||
        gate.team > race->options.capacity)
        return false;
    race->entries[number - 1].entrant.gate = gate;
    return true;
}

static bool is_a_placement(const Race *race, const Placement *at)
{
    return is_within(at->distance_m, -COURSE_LENGTH_MAX_M, race->contest.finish_m) &&
           isfinite(at->offset_m) && is_within(at->speed_mps, 0, SPEED_MAX_MPS) &&
           is_within(at->effort, 0, EFFORT_MAX) && is_within(at->mean_effort, 0, EFFORT_MAX) &&
           is_within(at->reserve, 0, 1);
}

static bool place(Race *race, RiderNumber number, const Placement *at)
{
    if (race->phase != PHASE_PEN || !race->options.from_s || number < 1 ||
        number > race->bunch->count || race->entries[number - 1].is_placed ||
        !is_a_placement(race, at))
        return false;
    Entry *entry = &race->entries[number - 1];
    Rider *rider = &race->bunch->riders[number - 1];
    double power_w = at->effort * entry->entrant.ftp_w;
    put_on_road(race, number - 1, at->distance_m, at->speed_mps);
    bunch_place_across(race->bunch, number - 1, at->offset_m);
    rider->reserve.left_j = at->reserve * rider->reserve.full_j;
    entry->is_placed = true;
    entry->start_tick = race->bunch->tick;
    entry->line_place.line = (uint8_t)entry->lines_passed;
    if (entry->is_bot) {
        rider->controls.power_w = lesser(power_w, entry->entrant.sprint_w);
        bot_take_up(&entry->bot, race->options.from_s, at->mean_effort);
    } else {
        entry->steering.mean_w = entry->steering.recent_w = entry->steering.lasting_w = power_w;
    }
    return true;
}

/* A bot knows how it compares with the level of its pen, which the start list shows. */
static void size_up_the_bots(Race *race)
{
    double total_wkg[CATEGORY_COUNT + 1] = {0}, counts[CATEGORY_COUNT + 1] = {0};
    Entry *end = race->entries + race->bunch->count;
    for (const Entry *entry = race->entries; entry < end; entry++) {
        const Entrant *body = &entry->entrant;
        total_wkg[body->gate.category] += body->bot ? body->ftp_w / body->mass_kg : 0;
        counts[body->gate.category] += body->bot;
    }
    for (Entry *entry = race->entries; entry < end; entry++) {
        const Entrant *body = &entry->entrant;
        if (body->bot)
            entry->bot.strength = body->ftp_w / body->mass_kg * counts[body->gate.category] /
                                  total_wkg[body->gate.category];
    }
}

static void create_teams(Race *race)
{
    race->contest.teams = race->teams = teams_create(&race->contest);
    bt_compile(&race->trees[MODEL_RACE], tactician_tree());
}

static void form_teams(Race *race)
{
    bool has_any = false;
    for (const Entry *entry = race->entries; entry < race->entries + race->bunch->count; entry++)
        has_any |= entry->is_bot && entry->entrant.model == MODEL_RACE && entry->entrant.gate.team;
    if (!has_any || race->rules->shelter != SHELTER_ANYBODY ||
        !format_is_scored(race->options.format) || race->options.company != COMPANY_RACE)
        return;
    create_teams(race);
}

static bool fire_gun(Race *race)
{
    if (race->phase != PHASE_PEN)
        return false;
    race->phase = race->bunch->count > 0 ? PHASE_RACING : PHASE_OVER;
    for (int index = 0; index < race->bunch->count; index++)
        if (race->entries[index].left_pen)
            outcomes_take_out(race, index, RESULT_DNS);
    form_teams(race);
    gates_line_up(race);
    size_up_the_bots(race);
    if (race->options.from_s)
        bunch_regroup(race->bunch);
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

/* Time that no reading covers is credited with the rider's usual watts at most, so that neither
 * pulling the cable nor sending fewer readings prolongs a sprint. */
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

static bool take_call(Race *race, int index, TeamCall call)
{
    if (race->phase != PHASE_RACING || !race->bunch->riders[index].racing)
        return false;
    if (race->teams)
        return teams_call(race->teams, index, call);
    return race->referee->take_call && race->referee->take_call(race->refereeing, index, call);
}

static bool apply_to_person(Race *race, int index, const RaceInput *input)
{
    Entry *entry = &race->entries[index];
    Rider *rider = &race->bunch->riders[index];
    if (entry->is_bot || entry->status || (entry->left_pen && input->kind != INPUT_LINK_BACK))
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
    case INPUT_INTENT:
        return person_steering_intend(&entry->steering, rider, input->intent);
    case INPUT_CALL:
        return take_call(race, index, input->call);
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
    case INPUT_PLACE:
        return place(race, input->rider, &input->placement);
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

/* ---- Reading a race ---- */

_Static_assert((int)RACE_STATE_SIZE >= (int)BT_PATH_SIZE, "a state holds a path");

enum { LINE_PLACE_SHOWN_TICKS = 10 * TICK_HZ };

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
        return greater(entry->entrant.gate.start_s - race->options.from_s, 0);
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
    bool has_position = !entry->left_pen && !format_has_own_clocks(race->options.format) &&
                        format_is_scored(race->options.format) && !race->has_waves;
    RiderView view = {
        .distance_m = body->distance_m,
        .offset_m = body->offset_m,
        .speed_mps = body->speed_mps,
        .power_w = body->controls.power_w,
        .power_wkg = body->controls.power_w / entry->entrant.mass_kg,
        .cadence_rpm = entry->is_bot ? bot_cadence_rpm(body) : entry->cadence_rpm,
        .drag_factor = body->drag_factor,
        .headwind_mps = body->stretch->headwind_mps,
        .spare_w = body->spare_w,
        .reserve = reserve_share(&body->reserve),
        .energy = entry->is_bot ? entry->bot.energy.level : 1,
        .drinks = (uint16_t)entry->bot.drinks,
        .braking = rider_braking_reason(body),
        .wait_s = wait_s(race, entry, body),
        .position = has_position ? position : 0,
        .flags = flags_of(race, entry, body),
        .bot = entry->is_bot,
    };
    if (!view.bot) {
        if (race->bunch->tick - entry->line_tick < LINE_PLACE_SHOWN_TICKS)
            view.line_place = entry->line_place;
        view.intent = entry->steering.intent;
        view.situation = person_steering_situation(&entry->steering, body);
        view.wheel = (RiderNumber)(person_steering_wheel(&entry->steering, body) + 1);
    }
    if (race->teams && entry->entrant.gate.team)
        view.board =
            (RiderBoard){BOARD_LEADER, teams_call_in_force(race->teams, rider - 1),
                         .leader = (RiderNumber)(teams_leader(race->teams, rider - 1) + 1)};
    if (entry->has_entered && race->referee->show)
        race->referee->show(race->refereeing, rider - 1, &view);
    return view;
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
        .bot = entry->is_bot,
        .status = outcome->status,
        .time_s = finished ? outcome->time_s - clock_zero_s(race, entry) : 0,
        .distance_m = outcome->cut_m > 0 ? outcome->cut_m : outcome->distance_m,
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
        .eliminated = outcome->cut_m > 0,
        .team.number = entry->entrant.gate.team,
    };
    memcpy(result.splits_ms, race->splits[outcome->index].ms, sizeof result.splits_ms);
    return result;
}

bool race_rider_is_pedalling(const Race *race, RiderNumber rider, int *mark)
{
    const Entry *entry = &race->entries[rider - 1];
    *mark = entry->link_lost ? TRACE_LINK_LOST : entry->sensor_is_silent ? TRACE_SENSOR_SILENT : 0;
    return !entry->is_bot && race->bunch->riders[rider - 1].racing;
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
    bt_active_path(&race->trees[entry->model], &entry->bot.memory, state);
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

/* ---- Saving and restoring ---- */

static void code_entry(Race *race, Coder *coder, Entry *entry)
{
    Entry plain = *entry;
    plain.bot.model = NULL;
    plain.bot.character = NULL;
    plain.ledger = NULL;
    bool is_bot = entry->is_bot;
    code_bool(coder, &is_bot);
    CODE(coder, plain);
    if (!coder_require(coder, race_entrant_is_possible(&plain.entrant)))
        return;
    if (!coder->out) {
        *entry = plain;
        entry->is_bot = entry->entrant.bot = is_bot;
        entry->bot.model = is_bot ? model_numbers(plain.entrant.model) : NULL;
        entry->bot.character = is_bot ? character_of(plain.entrant.character) : NULL;
        entry->ledger = is_bot ? NULL : ledger_create();
    }
    if (entry->ledger)
        ledger_code(entry->ledger, coder, race->bunch->tick);
}

/* Only what changes after race_create. */
static void code_contest(Coder *coder, Contest *contest)
{
    CODE(coder, contest->end_tick);
    bunch_code_pointer(contest->bunch, coder, &contest->awaited);
    CODE(coder, contest->awaited_wkg);
    CODE(coder, contest->pace_wkg);
    CODE(coder, contest->target_w);
    bunch_code_pointer(contest->bunch, coder, &contest->leader);
    CODE(coder, contest->leader_most_mps);
    CODE(coder, contest->group_length_m);
}

void race_code(Race *race, Coder *coder)
{
    CODE(coder, race->phase);
    bunch_code(race->bunch, coder);
    int count = race->bunch->count;
    for (int index = 0; index < count; index++) {
        code_entry(race, coder, &race->entries[index]);
        code_bytes(coder, race->splits[index].ms, race->options.lines.count * sizeof(uint32_t));
    }
    code_count(coder, &race->outcome_count, count);
    code_bytes(coder, race->outcomes, race->outcome_count * sizeof(Outcome));
    code_count(coder, &race->people_racing, count);
    CODE(coder, race->settlements);
    CODE(coder, race->finisher_counts);
    code_bool(coder, &race->is_crowded);
    code_bool(coder, &race->has_waves);
    for (int index = 0; race->rules->start == START_TEAMS_APART && index < count; index++)
        CODE(coder, race->files[(int)lesser(race->entries[index].entrant.gate.team,
                                            race->bunch->capacity)]);
    code_contest(coder, &race->contest);
    bool has_teams = race->teams;
    code_bool(coder, &has_teams);
    if (has_teams && !race->teams)
        create_teams(race);
    if (has_teams)
        teams_code(race->teams, coder);
    if (race->referee->code)
        race->referee->code(race->refereeing, coder);
}

uint64_t race_layout(void)
{
    const uint64_t sizes[] = {sizeof(Rider),   sizeof(Entry),  sizeof(Bot),
                              sizeof(Outcome), CATEGORY_COUNT, teams_layout()};
    uint64_t layout = 0;
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        layout = random_mix(layout ^ sizes[i]);
    for (int format = 0; format < FORMAT_COUNT; format++)
        layout = random_mix(layout ^ referee_for(format)->layout);
    return layout;
}
