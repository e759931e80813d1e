/* One race on its thread: what turns real time, silence and full queues into the inputs,
 * ticks and reports of a race that knows nothing of them. */
#pragma once

#include "server/race/runner.h"
#include "server/race/stall_watch.h"

typedef struct RunningRace {
    struct RunningRace *next;
    RaceId id;
    RaceOpening opened;
    int64_t countdown_ends_ms; /* on the monotonic clock; 0 if there is none */
    double ticks_owed;
    double time_scale; /* at which it last ran */

    int64_t *heard_ms;  /* by rider number; 0 for a bot and for a link already lost */
    StallWatch *stalls; /* by rider number */
    int64_t last_heard_ms, last_loss_ms;
    bool had_people;
    uint32_t people_done_tick;

    int64_t frame_sent_ms, past_sent_ms, state_sent_ms;
    uint32_t state_tick;

    Buffer unsent_log, kept;
    bool log_dropped, end_logged;
    int64_t log_sent_ms;
    size_t logged_bytes; /* kept or sent */
    int outcomes_logged, outcomes_reported;
} RunningRace;

RunningRace *running_race_create(RaceId id, const RaceOpening *opening, int64_t now_ms);
void running_race_destroy(RunningRace *running);
/* An ORDER_APPLY or ORDER_DELAY. */
void running_race_obey(RunningRace *running, const RaceOrder *order, int64_t now_ms);
void running_race_apply(RunningRace *running, const RaceInput *input, InputStamp stamp,
                        int64_t now_ms);
void running_race_notice_silence(RunningRace *running, int silence_ms, int64_t now_ms);
/* Adds the ticks that are due after this many sixtieths of a real second, at the race's time
 * scale. */
void running_race_owe(RunningRace *running, int periods, double time_scale, int64_t now_ms);
/* Runs one of the ticks that are due. False if there is none. */
bool running_race_step(RunningRace *running);
/* For the network. */
RaceFrame *running_race_frame(RunningRace *running, int64_t now_ms);
void running_race_send_log(RunningRace *running, Queue *reports);
/* For a race that is dropped before its end. */
void running_race_close_log(RunningRace *running, Queue *reports);
/* Sends what is due. True once the end has been reported, and nothing is left to do. */
bool running_race_report(RunningRace *running, Queue *reports, int64_t now_ms);
