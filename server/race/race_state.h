/* The inside of a race, for the files that change it and for race_view.c, which reads it. */
#pragma once

#include "server/bots/bot.h"
#include "server/race/ledger.h"
#include "server/race/stand_in.h"

typedef struct {
    int index;
    ResultStatus status;
    double time_s, distance_m; /* when and where it was decided */
    double offset_m, speed_mps;
} Outcome;

/* What the race knows about a rider, beside what the bunch does. */
typedef struct {
    ResultStatus status; /* 0 while there is no outcome */
    bool has_crossed;    /* the line, or the end of the time */
    int lines_passed, idle_ticks;
    bool from_trainer, estimated, sensor_is_silent;
    bool link_lost, left_pen, is_late;
    bool pedalled, pedalled_without_trainer, pedalled_on_estimate;
    uint8_t cadence_rpm;
    double work_j, max_speed_mps;
    Entrant entrant;
    Bot bot;

    /* From here on, a bot's tick reads nothing. */
    double mean_power_w, recent_power_w, lasting_power_w; /* over 2 s, 0.3 s and 20 s */
    uint32_t start_tick, coasting_tick, finish_tick;
    uint32_t heard_tick; /* the last before the link was lost */
    int position;        /* on the road, once over the line */
    Outcome crossing;
    double from_m; /* where a late rider joined */
    uint32_t splits_ms[LINES_MAX];
    StandIn stand_in;
    Ledger *ledger; /* a person's */
    int settlements;
} Entry;

struct Race {
    RaceOptions options;
    RacePhase phase;
    Bunch *bunch;
    Contest contest;
    BtTree trees[MODEL_COUNT];
    Entry *entries; /* in step with the bunch's riders */
    Outcome *outcomes;
    Outcome *endings; /* room to sort those of one tick */
    int outcome_count, people_racing, held_count;
    int settlements; /* of all riders */
    int finisher_counts[CATEGORY_COUNT + 1];
};

/* False for NaN. */
static inline bool is_within(double value, double low, double high)
{
    return value >= low && value <= high;
}

/* Over the line, with a finish that is still to be claimed. */
static inline bool entry_is_carried(const Entry *entry)
{
    return entry->has_crossed && !entry->status;
}

/* For all watts that are credited. */
static inline void entry_note_source(Entry *entry, double power_w)
{
    if (power_w > 0) {
        entry->pedalled = true;
        entry->pedalled_without_trainer |= !entry->from_trainer;
        entry->pedalled_on_estimate |= entry->estimated;
    }
}

/* When the rider's clock began, from the gun. */
double race_clock_zero_s(const Race *race, const Entry *entry);
