#include "server/race/runner_race.h"

#include "common/base/maths.h"
#include "common/base/memory.h"
#include "server/race/gaps.h"
#include "server/race/race_state.h"
#include "server/sim/physics.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    CATCH_UP_TICKS_MAX = TICK_HZ, /* after a longer stall, race time falls behind instead */
    LOG_INTERVAL_MS = 250,
    CLUB_FRAME_INTERVAL_MS = 1000,
    PAST_INTERVAL_MS = 1000,
    /* Whoever takes a race over rides at most this far. A sped-up race is saved less often. */
    STATE_INTERVAL_TICKS = 20 * TICK_HZ,
    STATE_INTERVAL_MIN_MS = 2000,
    UNSENT_LOG_MAX_BYTES = 64 * 1024 * 1024,
    PAUSE_SILENCE_MAX_MS = RACE_IDLE_LIMIT_S * 1000,
    /* Nobody waits for bots: this long after the last person, they ride in at full speed. */
    FAST_FORWARD_AFTER_TICKS = 5 * TICK_HZ,
    FAST_FORWARD_TICKS = 100000,
    /* Bots that are further from the end than both of these are not ridden to the finish, as it
       would cost too much work and log. */
    RIDE_IN_MAX_M = 100000,
    RIDE_IN_MAX_S = 3 * 3600,
    /* A sped-up race slows down for this long after a lost link, since reconnecting takes real
       time. */
    MENDING_MS = 10000,
    MENDING_TIME_SCALE_MAX = 20,
    THOUGHT_RANGE_M = 80,
};

static bool is_logging(const RunningRace *running)
{
    return (running->opened.log || running->opened.training_log) && !running->log_dropped;
}

static bool is_keeping(const RunningRace *running)
{
    return running->kept.size < running->opened.kept_max_bytes;
}

static void log_outcomes(RunningRace *running)
{
    const Race *race = running->opened.start.race;
    for (; running->outcomes_logged < race_outcome_count(race); running->outcomes_logged++)
        if (is_logging(running))
            race_log_write_outcome(&running->unsent_log, race, running->outcomes_logged);
    if (race_phase(race) == PHASE_OVER && !running->end_logged) {
        running->end_logged = true;
        if (is_logging(running))
            race_log_write_end(&running->unsent_log, race);
    }
}

RunningRace *running_race_create(RaceId id, const RaceOpening *opening, int64_t now_ms)
{
    RunningRace *running = memory_zeroed(1, sizeof *running);
    const Race *race = opening->start.race;
    *running = (RunningRace){
        .id = id,
        .opened = *opening,
        .countdown_ends_ms = opening->countdown_ms ? now_ms + opening->countdown_ms : 0,
        .time_scale = 1,
        .heard_ms = memory_zeroed(race_options(race)->capacity + 1, sizeof *running->heard_ms),
        .stalls = memory_zeroed(race_options(race)->capacity + 1, sizeof *running->stalls),
        .last_heard_ms = now_ms,
        .end_logged = opening->start.end_logged,
        .logged_bytes = opening->start.logged_bytes,
        .outcomes_logged = opening->start.outcomes_logged,
        .outcomes_reported = opening->outcomes_reported,
    };
    if (!opening->start.traces)
        running->opened.start.traces = traces_create(race);
    if (is_logging(running) && !opening->start.logged_bytes)
        race_log_write_header(&running->unsent_log, race);
    for (int rider = 1; rider <= race_rider_count(race); rider++)
        if (!race_entrant(race, rider)->bot) {
            running->heard_ms[rider] = now_ms;
            running->had_people = true;
        }
    log_outcomes(running);
    if (opening->is_held)
        running_race_apply(running, &(RaceInput){.kind = INPUT_PAUSE}, (InputStamp){0}, now_ms);
    return running;
}

void running_race_destroy(RunningRace *running)
{
    if (!running)
        return;
    rebuilt_race_free(&running->opened.start);
    buffer_free(&running->unsent_log);
    buffer_free(&running->kept);
    free(running->heard_ms);
    free(running->stalls);
    free(running);
}

static bool apply_and_log(RunningRace *running, const RaceInput *input)
{
    if (!race_apply(running->opened.start.race, input))
        return false;
    if (is_logging(running))
        race_log_write_input(&running->unsent_log, running->opened.start.race, input);
    if (is_keeping(running) && (input->kind == INPUT_JOIN || input->kind == INPUT_PLACE))
        race_log_write_input(&running->kept, running->opened.start.race, input);
    log_outcomes(running);
    return true;
}

/* The race settles with the watts that it was last given, so the late ones go first. */
static void settle_stall(RunningRace *running, const RaceInput *input, InputStamp stamp,
                         int64_t now_ms)
{
    Reading reading = {now_ms, race_tick(running->opened.start.race), stamp, input->pedalling};
    RaceInput late = *input, settle = {.kind = INPUT_SETTLE, .rider = input->rider};
    if (!stall_watch_hear(&running->stalls[input->rider], reading, running->time_scale,
                          &settle.stall, &late.pedalling))
        return;
    apply_and_log(running, &late);
    apply_and_log(running, &settle);
}

void running_race_apply(RunningRace *running, const RaceInput *input, InputStamp stamp,
                        int64_t now_ms)
{
    const Race *race = running->opened.start.race;
    if (input->kind == INPUT_POWER && input->rider <= race_rider_count(race))
        settle_stall(running, input, stamp, now_ms);
    apply_and_log(running, input);
    bool from_person = input->kind == INPUT_POWER || input->kind == INPUT_LINK_BACK ||
                       (input->kind == INPUT_JOIN && !input->entrant.bot);
    if (!from_person || input->rider > race_rider_count(race))
        return;
    running->heard_ms[input->rider] = running->last_heard_ms = now_ms;
    running->had_people = true;
}

void running_race_obey(RunningRace *running, const RaceOrder *order, int64_t now_ms)
{
    if (order->number && order->number <= running->opened.last_order)
        return;
    if (order->number)
        running->opened.last_order = order->number;
    if (order->kind == ORDER_DELAY)
        running->countdown_ends_ms = now_ms + order->countdown_ms;
    else
        running_race_apply(running, &order->input, order->stamp, now_ms);
}

static void lose_link(RunningRace *running, RiderNumber rider, int64_t now_ms)
{
    running->heard_ms[rider] = 0;
    if (!apply_and_log(running, &(RaceInput){.kind = INPUT_LINK_LOST, .rider = rider}))
        return;
    running->last_loss_ms = now_ms;
    RaceInput settle = {.kind = INPUT_SETTLE, .rider = rider};
    if (stall_watch_silence(&running->stalls[rider], race_tick(running->opened.start.race),
                            &settle.stall))
        apply_and_log(running, &settle);
}

void running_race_notice_silence(RunningRace *running, int silence_ms, int64_t now_ms)
{
    const Race *race = running->opened.start.race;
    for (int rider = 1; rider <= race_rider_count(race); rider++)
        if (running->heard_ms[rider] && now_ms - running->heard_ms[rider] >= silence_ms)
            lose_link(running, rider, now_ms);
    /* A paused ride that was walked away from must end too. */
    if (race_phase(race) == PHASE_PAUSED && now_ms - running->last_heard_ms > PAUSE_SILENCE_MAX_MS)
        apply_and_log(running, &(RaceInput){.kind = INPUT_RESUME});
}

static bool can_anybody_ride_in(const Race *race)
{
    const RaceOptions *options = race_options(race);
    if (options->duration_s &&
        options->duration_s - (double)race_tick(race) / TICK_HZ <= RIDE_IN_MAX_S)
        return true;
    double finish_m = options->laps * options->course->length_m;
    for (int rider = 1; rider <= race_rider_count(race); rider++)
        if (!race_has_outcome(race, rider) &&
            finish_m - race_whereabouts(race, rider).distance_m <= RIDE_IN_MAX_M)
            return true;
    return false;
}

/* A group whose people have all given up rides on, for those who are still to come. */
static bool awaits_late_riders(const Race *race)
{
    bool awaits = FORMATS[race_options(race)->format].late == LATE_BESIDE_LEADER &&
                  race_tick(race) < LATE_MAX_S * TICK_HZ;
    for (int i = 0; awaits && i < race_outcome_count(race); i++)
        awaits = race_outcome(race, i).status != RESULT_FINISHED;
    return awaits;
}

void running_race_owe(RunningRace *running, int periods, double time_scale, int64_t now_ms)
{
    const Race *race = running->opened.start.race;
    if (running->opened.is_held && running->countdown_ends_ms &&
        now_ms >= running->countdown_ends_ms) {
        running->opened.is_held = false;
        apply_and_log(running, &(RaceInput){.kind = INPUT_RESUME});
    }
    if (race_phase(race) != PHASE_RACING) {
        running->ticks_owed = 0;
        return;
    }
    if (race_people_racing(race) > 0 || awaits_late_riders(race))
        running->people_done_tick = race_tick(race);
    if (running->had_people &&
        race_tick(race) - running->people_done_tick >= FAST_FORWARD_AFTER_TICKS) {
        running->ticks_owed = FAST_FORWARD_TICKS;
        if (!can_anybody_ride_in(race))
            apply_and_log(running, &(RaceInput){.kind = INPUT_END});
        return;
    }
    if (running->last_loss_ms && now_ms - running->last_loss_ms < MENDING_MS)
        time_scale = lesser(time_scale, MENDING_TIME_SCALE_MAX);
    running->time_scale = time_scale;
    running->ticks_owed =
        lesser(running->ticks_owed + periods * time_scale, CATCH_UP_TICKS_MAX + time_scale);
}

/* A sped-up race can reach the line before a silence has lasted long enough, in real time, to count
 * as a lost link. So it waits there until the rider is heard from or lost. */
static bool awaits_a_word(const RunningRace *running)
{
    const Race *race = running->opened.start.race;
    const RaceOptions *options = race_options(race);
    uint32_t tick = race_tick(race);
    bool is_last_tick = tick + 1 == (uint32_t)options->duration_s * TICK_HZ;
    double last_step_m = options->laps * options->course->length_m - SPEED_MAX_MPS * TICK_S;
    for (int rider = 1; running->time_scale > 1 && rider <= race_rider_count(race); rider++)
        if (running->heard_ms[rider] && !race_has_outcome(race, rider) &&
            tick - running->stalls[rider].last.tick >= RACE_LINK_FORGIVEN_S * TICK_HZ &&
            (is_last_tick || race_whereabouts(race, rider).distance_m >= last_step_m))
            return true;
    return false;
}

bool running_race_step(RunningRace *running)
{
    Race *race = running->opened.start.race;
    if (running->ticks_owed < 1 || race_phase(race) != PHASE_RACING || awaits_a_word(running))
        return false;
    running->ticks_owed--;
    race_step(race);
    if (is_logging(running))
        (running->opened.log ? race_log_write_tick
                             : race_log_write_training_tick)(&running->unsent_log, race);
    if (is_keeping(running))
        race_log_write_tick(&running->kept, race);
    if (running->opened.log) {
        traces_extend(running->opened.start.traces, race);
        gaps_extend(&running->opened.start.passings, race);
    }
    log_outcomes(running);
    return true;
}

/* Within sight of the chase camera: a little way behind, and further ahead. */
static double remoteness_m(const RaceFrame *frame, const RiderView *rider)
{
    double ahead_m = rider->distance_m - frame->riders[frame->rider_count - 1].distance_m;
    if (frame->loop_m > 0)
        ahead_m = remainder(ahead_m, frame->loop_m);
    return ahead_m > 0 ? ahead_m : -4 * ahead_m;
}

static void add_thoughts(RaceFrame *frame, const Race *race)
{
    double nearness_m[THOUGHTS_MAX + 1];
    RiderNumber nearest[THOUGHTS_MAX + 1];
    int count = 0;
    for (int i = 0; i < frame->rider_count; i++) {
        const RiderView *rider = &frame->riders[i];
        double away_m = remoteness_m(frame, rider);
        if (!rider->bot || rider->flags & (RIDER_FINISHED | RIDER_OUT) || away_m > THOUGHT_RANGE_M)
            continue;
        int slot = count;
        for (; slot > 0 && nearness_m[slot - 1] > away_m; slot--) {
            nearness_m[slot] = nearness_m[slot - 1];
            nearest[slot] = nearest[slot - 1];
        }
        nearness_m[slot] = away_m;
        nearest[slot] = i + 1;
        count += count < THOUGHTS_MAX;
    }
    for (int i = 0; i < count; i++) {
        frame->thoughts[i] = (Thought){nearest[i], race_entrant(race, nearest[i])->character};
        race_rider_state(race, nearest[i], frame->thoughts[i].path);
    }
    frame->thought_count = count;
    frame->shows_thoughts = true;
}

static RaceFrame *make_frame(const RunningRace *running, size_t extra_bytes, int64_t now_ms)
{
    const Race *race = running->opened.start.race;
    const Course *course = running->opened.start.course;
    int count = race_rider_count(race);
    RaceFrame *frame = memory_zeroed(1, sizeof *frame + count * sizeof(RiderView) + extra_bytes);
    frame->race = running->id;
    frame->phase = race_phase(race);
    frame->tick = race_tick(race);
    if ((frame->phase == PHASE_PEN || frame->phase == PHASE_PAUSED) &&
        now_ms < running->countdown_ends_ms)
        frame->countdown_ms = (uint32_t)(running->countdown_ends_ms - now_ms);
    frame->loop_m = course->loop ? course->length_m : 0;
    frame->rider_count = count;
    for (int i = 0; i < count; i++)
        frame->riders[i] = race_rider(race, i + 1);
    if (running->opened.shows_thoughts)
        add_thoughts(frame, race);
    return frame;
}

RaceFrame *running_race_frame(RunningRace *running, int64_t now_ms)
{
    Buffer past = {0};
    if (now_ms - running->past_sent_ms >= PAST_INTERVAL_MS) {
        running->past_sent_ms = now_ms;
        passings_write(&running->opened.start.passings, &past);
    }
    RaceFrame *frame = make_frame(running, past.size, now_ms);
    if (past.size > 0) {
        frame->past = memcpy(&frame->riders[frame->rider_count], past.data, past.size);
        frame->past_size = past.size;
    }
    buffer_free(&past);
    return frame;
}

static bool send_report(const RunningRace *running, Queue *reports, RaceReport report)
{
    report.race = running->id;
    report.log = running->opened.log;
    report.training_log = running->opened.training_log;
    report.log_kept_bytes = running->opened.start.logged_bytes;
    report.last_order = running->opened.last_order;
    return queue_push(reports, &report);
}

void running_race_send_log(RunningRace *running, Queue *reports)
{
    if (running->unsent_log.size == 0)
        return;
    if (send_report(running, reports, (RaceReport){REPORT_LOG, .bytes = running->unsent_log})) {
        running->logged_bytes += running->unsent_log.size;
        running->unsent_log = (Buffer){0};
    } else if (running->unsent_log.size > UNSENT_LOG_MAX_BYTES) {
        /* The disk cannot keep up. The race goes on, and its log will read as incomplete. */
        buffer_free(&running->unsent_log);
        running->log_dropped = true;
    }
}

void running_race_close_log(RunningRace *running, Queue *reports)
{
    running_race_send_log(running, reports);
    bool is_in_pen = race_phase(running->opened.start.race) == PHASE_PEN;
    if (running->opened.log)
        send_report(running, reports,
                    (RaceReport){REPORT_END, .is_discarded = true, .ends_in_pen = is_in_pen});
}

static bool send_outcome(RunningRace *running, Queue *reports)
{
    OutcomeReport *outcome = memory_zeroed(1, sizeof *outcome);
    outcome->result = race_outcome(running->opened.start.race, running->outcomes_reported);
    Buffer *watts = &running->opened.start.traces[outcome->result.rider].watts;
    bool is_person = !outcome->result.bot;
    outcome->watts = *watts;
    outcome->kept = is_person ? running->kept : (Buffer){0};
    if (!send_report(running, reports, (RaceReport){REPORT_OUTCOME, .outcome = outcome})) {
        free(outcome);
        return false;
    }
    *watts = (Buffer){0};
    if (is_person) {
        running->kept = (Buffer){0};
        running->opened.kept_max_bytes = 0;
    }
    return true;
}

static void send_frame(RunningRace *running, Queue *reports, int64_t now_ms)
{
    RacePhase phase = race_phase(running->opened.start.race);
    if (!running->opened.log || (phase != PHASE_RACING && phase != PHASE_PAUSED) ||
        now_ms - running->frame_sent_ms < CLUB_FRAME_INTERVAL_MS)
        return;
    running->frame_sent_ms = now_ms;
    RaceFrame *frame = make_frame(running, 0, now_ms);
    gaps_measure(&running->opened.start.passings, running->opened.start.race, frame->riders);
    if (!send_report(running, reports, (RaceReport){REPORT_FRAME, .frame = frame}))
        free(frame);
}

/* When all that has happened has been reported. */
static void send_state(RunningRace *running, Queue *reports, int64_t now_ms)
{
    RebuiltRace now = running->opened.start;
    if (!running->opened.journal || !is_logging(running) || running->end_logged ||
        race_tick(now.race) - running->state_tick < STATE_INTERVAL_TICKS ||
        now_ms - running->state_sent_ms < STATE_INTERVAL_MIN_MS)
        return;
    running->state_tick = race_tick(now.race);
    running->state_sent_ms = now_ms;
    now.logged_bytes = running->logged_bytes;
    now.outcomes_logged = running->outcomes_logged;
    Buffer state = {0};
    race_state_write(&state, &now);
    if (!send_report(running, reports, (RaceReport){REPORT_STATE, .bytes = state}))
        buffer_free(&state);
}

bool running_race_report(RunningRace *running, Queue *reports, int64_t now_ms)
{
    bool news = running->outcomes_reported < running->outcomes_logged || running->end_logged;
    if (news || now_ms - running->log_sent_ms >= LOG_INTERVAL_MS) {
        running_race_send_log(running, reports);
        running->log_sent_ms = now_ms;
    }
    if (running->unsent_log.size > 0)
        return false;
    send_frame(running, reports, now_ms);
    for (; running->outcomes_reported < running->outcomes_logged; running->outcomes_reported++)
        if (!send_outcome(running, reports))
            return false;
    send_state(running, reports, now_ms);
    return running->end_logged && send_report(running, reports, (RaceReport){REPORT_END});
}
