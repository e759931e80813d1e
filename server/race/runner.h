/* The race threads: each steps its share of the races at a drift-free 60 Hz. They touch no socket
 * and no disk. Orders and inputs come in, and reports and frames go out, from and to this process
 * or another machine; so a message may come twice, and holds spans of time but no clock's time.
 *
 * Five seconds after the last person is done, the bots ride in as fast as the machine goes, or
 * are DNF if none is within 100 km or 3 hours of the end. A race of bots alone runs at its usual
 * pace, and so does a group that people may still join. */
#pragma once

#include "common/base/queue.h"
#include "server/race/race_log.h"
#include "server/race/stall_watch.h"
#include "server/race/vitals.h"

/* 0 is none. The low half is the event's id, or 0 for training. The high half is random, so that a
 * pen that is opened again, even after a restart, is another race. */
typedef uint64_t RaceId;

static inline uint32_t race_id_event(RaceId id)
{
    return (uint32_t)id;
}

typedef struct {
    RebuiltRace start;     /* the runner's from now on */
    int64_t countdown_ms;  /* only shown in the pen, since the gun is an input */
    uint32_t log;          /* names an event's log in reports; or 0 */
    uint64_t training_log; /* likewise for training, whose log only serves to go on from */
    size_t kept_max_bytes; /* of training's joins and positions, to ride it again from */
    bool shows_thoughts;   /* of the bots near the last rider to join */
    bool is_held;          /* paused until its countdown ends; with none, until it is given one */
    /* For a race that another machine may have to take over. */
    Queue *journal;        /* gets its reports in place of the runner's queue, and its states */
    uint64_t last_order;   /* that it has already obeyed */
    int outcomes_reported; /* already */
} RaceOpening;

typedef struct {
    enum { ORDER_OPEN, ORDER_APPLY, ORDER_DELAY, ORDER_DISCARD } kind;
    RaceId race;
    union {
        RaceOpening opening;
        RaceInput input;
        int64_t countdown_ms;
    };
    InputStamp stamp; /* of an INPUT_POWER */
    uint64_t number;  /* unless 0, it is obeyed only if it is above the last that was */
} RaceOrder;

/* Any thread may call `send`, which never waits. */
typedef struct {
    void (*send)(void *context, const RaceOrder *order);
    void *context;
} OrderSink;

enum { THOUGHTS_MAX = 12 };

typedef struct {
    RiderNumber rider;
    CharacterKind character;
    char path[RACE_STATE_SIZE];
} Thought;

/* A race at one moment. Released with free(). */
typedef struct {
    RaceId race;
    RacePhase phase;
    uint32_t tick, countdown_ms;
    double loop_m; /* after which the road comes round again; 0 if it never does */
    bool shows_thoughts;
    Thought thoughts[THOUGHTS_MAX];
    int thought_count;
    uint8_t *past; /* once a second in a logged race, as passings_write has it; after `riders` */
    size_t past_size;
    int rider_count;
    RiderView riders[]; /* rider number 1 first */
} RaceFrame;

/* Any thread may call `show`, which takes the frame and never waits. */
typedef struct {
    void (*show)(void *context, RaceFrame *frame);
    void *context;
} FrameSink;

typedef struct {
    Result result;
    Buffer watts; /* a person's in a logged race: a uint16_t for each second from their start */
    Buffer kept;  /* with the person's in training: what was kept, as records of a log */
} OutcomeReport;

/* An outcome or the end always comes after the log's bytes up to that tick. */
typedef struct {
    enum {
        REPORT_LOG,
        REPORT_OUTCOME,
        REPORT_END,
        REPORT_FRAME,
        REPORT_STATE, /* as race_state_write has it; only in a journal */
        REPORT_LOST,  /* from a cluster that cannot go on with the race */
    } kind;
    RaceId race;
    uint32_t log;
    uint64_t training_log;
    size_t log_kept_bytes; /* of the file, from before a restart */
    uint64_t last_order;   /* that the log takes account of */
    union {
        Buffer bytes;
        struct {
            bool is_discarded, ends_in_pen;
        };
        OutcomeReport *outcome;
        RaceFrame *frame; /* of a logged race, each second, for those who follow it on the web */
    };
} RaceReport;

/* Releases what it holds. */
void race_report_free(RaceReport *report);

/* Of RaceReport. Releases whatever it still holds. */
void race_reports_destroy(Queue *reports);

enum { RACE_THREADS_MAX = 16, RACE_REPORTS_MAX = 16384 };

typedef struct {
    int thread_count;
    Queue *reports; /* RaceReport; held back and offered again while it is full */
    FrameSink frames;
    double time_scale;
    int frame_hz;
    int silence_ms; /* after which a person's link counts as lost */
    Vitals *vitals;
} RunnerOptions;

typedef struct Runner Runner;

Runner *runner_start(const RunnerOptions *options, Error *err);
/* No order is dropped. Inputs are, when too many wait, so that they cannot crowd orders out. */
OrderSink runner_orders(Runner *runner);
OrderSink runner_inputs(Runner *runner);
/* Reports the rest of each log, drops the races and ends the threads. Its sinks stay safe. */
void runner_stop(Runner *runner);
void runner_destroy(Runner *runner); /* after that */
