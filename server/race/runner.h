/* The race thread: steps every race at a drift-free 60 Hz. It touches no socket and no disk, and
 * knows the rest of the server only through these four queues. */
#pragma once

#include "common/base/queue.h"
#include "server/race/race_log.h"

typedef uint32_t RaceId; /* 0 is none; never reused while the server runs */

typedef struct {
    Course *course; /* the runner's from now on, as is the race on it */
    Race *race;
    int64_t gun_ms; /* on the monotonic clock, for the countdown; the gun itself is an input */
    uint32_t log;   /* names its log in reports; 0 for a race that keeps none */
    /* Set by race_opening_rebuilt. */
    bool rebuilt, end_logged;
    int outcomes_logged;
} RaceOpening;

/* The race carries on its log, with no second header, and reports all its outcomes again. One
 * that was under way comes back paused and counts down to `resume_ms`; INPUT_RESUME restarts it.
 * One in the pen counts down to its gun as ever, and one that was over reports its end. */
RaceOpening race_opening_rebuilt(const RebuiltRace *rebuilt, uint32_t log, int64_t resume_ms);

typedef struct {
    enum { ORDER_OPEN, ORDER_APPLY, ORDER_DISCARD, ORDER_COUNTDOWN, ORDER_THOUGHTS } kind;
    RaceId race;
    union {
        RaceOpening opening;
        RaceInput input;
        int64_t gun_ms; /* ORDER_COUNTDOWN: a delayed start */
        bool thoughts;  /* ORDER_THOUGHTS: whether frames carry them */
    };
} RaceOrder;

/* An outcome or the end always comes after the log's bytes up to that tick. */
typedef struct {
    enum { REPORT_LOG, REPORT_OUTCOME, REPORT_END } kind;
    RaceId race;
    uint32_t log;
    union {
        Buffer bytes;
        struct {
            Result outcome;
            RideFacts facts;
        };
    };
} RaceReport;

enum { THOUGHTS_MAX = 12 };

typedef struct {
    RiderNumber rider;
    char path[RACE_STATE_SIZE];
} Thought;

/* A race at one moment. Released with free(). */
typedef struct {
    RaceId race;
    RacePhase phase;
    uint32_t tick, countdown_ms;
    double loop_m; /* after which the road comes round again; 0 if it never does */
    /* Of the bots nearest to the first person, once ordered. Every frame has the latest, and the
     * edition goes up from 1 twice a second: send them when it has changed. */
    const Thought *thoughts; /* inside this frame */
    int thought_count;
    uint32_t thoughts_edition;
    int rider_count;
    RiderView riders[]; /* rider number 1 first */
} RaceFrame;

typedef struct {
    Queue *orders;  /* RaceOrder, from the club */
    Queue *inputs;  /* RaceOrder, from the network: apart, so that they cannot crowd orders out */
    Queue *reports; /* RaceReport; held back and offered again while it is full */
    Queue *frames;  /* RaceFrame *; dropped while it is full */
} RaceQueues;

RaceQueues race_queues_create(void);
/* Once no thread uses them; releases whatever they still hold. */
void race_queues_destroy(RaceQueues *queues);

typedef struct {
    RaceQueues queues;
    double time_scale;
    int frame_hz;
    int silence_ms; /* after which a person's link counts as lost */
} RunnerOptions;

typedef struct Runner Runner;

Runner *runner_start(const RunnerOptions *options, Error *err);
/* Reports the rest of each log, drops the races and ends the thread. */
void runner_stop(Runner *runner);

enum { LATENESS_BUCKETS = 10 };

/* Counters run from runner_start; the rest is as of the last beat. */
typedef struct {
    int races, riders, people; /* people who have no outcome yet */
    uint64_t beats;            /* of 60 Hz, while there was a race */
    uint64_t missed_beats;     /* woken a whole period late or more; the ticks are made up */
    uint64_t rider_ticks;
    double busy_s;
    /* How long after it was due each wake came. As in Prometheus, a bucket counts all up to its
     * bound, and `wakes` is the +Inf bucket. */
    double lateness_bound_s[LATENESS_BUCKETS];
    uint64_t lateness_count[LATENESS_BUCKETS], wakes;
    double lateness_sum_s;
} RunnerStats;

/* From any thread, until runner_stop. */
RunnerStats runner_stats(Runner *runner);
