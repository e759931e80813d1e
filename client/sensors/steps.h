/* The moves of a counter as they arrived, and what can be told from them. A move is only known to
 * fall between two packets, so this reckons in bounds: a lost packet widens them, and makes nothing
 * late. It reads no clock. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { STEPS_BURST_MS = 50 }; /* packets closer than this were held up on their way */

#define STEPS_UNEVEN 1.25 /* the longest period of an even run over its shortest */
#define STEPS_SLACK 1.03  /* for jitter, and for a cadence in whole rpm */

/* What one packet says of its counter. */
typedef struct {
    int count;        /* how far it has moved */
    double stated_ms; /* for one count, by the device's clock or its cadence; 0 if it has neither */
    bool is_timed;    /* it has a clock, which has run since the packet before */
} Tally;

/* A packet in which the counter had moved. */
typedef struct {
    Tally tally;
    int64_t earliest_ms, latest_ms; /* it moved between these */
    double busy_ms;                 /* of that time, spent on pages without the counter */
    double interval_ms;             /* the shortest between packets, since the step before */
} Step;

typedef struct {
    double least_ms, most_ms;
} MsBounds;

/* A period is the time for one count, and a wait the time for one step. */
typedef struct {
    double period_ms;        /* the mean, from arrival to arrival */
    double earlier_ms;       /* the same without the last step; infinite if that leaves only one */
    double stated_ms;        /* the mean that the device stated; 0 if it stated none */
    MsBounds mean;           /* of the true period */
    double heard_ms;         /* the least that it can be, if every silence was a coast */
    MsBounds periods, waits; /* the longest is at least least_ms, the shortest at most most_ms */
    double packet_interval_ms, silent_share;
} StepSurvey;

/* Takes two steps or more, oldest first. */
StepSurvey steps_survey(const Step *steps, int step_count);
bool steps_are_even(MsBounds extremes);
/* False if their pace may be the doing of coasts in which the device was silent. */
bool steps_were_heard(const StepSurvey *survey);
/* Whether that can have been their mean period. */
bool steps_allow(const StepSurvey *survey, double period_ms);
