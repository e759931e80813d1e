/* The inside of a race, for race.c, which changes it, and race_view.c, which reads it. */
#pragma once

#include "server/bots/bot.h"
#include "server/race/race.h"

/* What the race knows about a rider, beside what the bunch does. */
typedef struct {
    Entrant entrant;
    Bot bot;
    uint8_t cadence_rpm;
    double mean_power_w, recent_power_w, lasting_power_w; /* over 2 s, 0.3 s and 20 s */
    bool from_trainer, estimated;
    bool link_lost, left_pen;
    bool pedalled, pedalled_without_trainer, pedalled_on_estimate;
    uint32_t link_lost_tick, finish_tick;
    int idle_ticks;
    double work_j, max_speed_mps;
    ResultStatus status; /* 0 while there is no outcome */
    int position;
} Entry;

typedef struct {
    int index;
    ResultStatus status;
    double time_s, distance_m; /* when and where it was decided */
} Outcome;

struct Race {
    RaceOptions options;
    RacePhase phase;
    Bunch *bunch;
    Contest contest;
    BtTree trees[MODEL_COUNT];
    Entry *entries; /* in step with the bunch's riders */
    Outcome *outcomes;
    int outcome_count, finisher_count, people_racing;
};
