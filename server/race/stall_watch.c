#include "server/race/stall_watch.h"

#include "common/base/maths.h"
#include "common/event/input_pace.h"

#include <math.h>

enum {
    /* Readings that vouch for no span come ten times a second, or without times at least twice. */
    STEP_MS = 100,
    HELD_MAX_MS = 2 * INPUT_STEADY_GAP_MS,
    OVERDUE_MS = 150,
    TIMED_SILENCE_MS = STEP_MS + OVERDUE_MS,
    UNTIMED_SILENCE_MS = 600,
    STEPS_AVERAGED = 64,
    JITTER_MS = 40,
    BACKLOG_MS = 1000, /* the longest that one may take to arrive */
    BRIDGE_MAX_MS = 100,
};

/* Shares of the time that passes. */
static const double CLOCK_DRIFT = 0.001, BRIDGE_EARNED = 0.01;

static uint16_t whole_ticks(double ticks)
{
    return (uint16_t)clamp(ticks + 0.5, 0, UINT16_MAX);
}

static bool vouches(Reading reading)
{
    return reading.stamp.measured_ms && reading.stamp.held_ms;
}

/* A steady sender's reading holds for a step before anything is missing, unless it is one from the
 * pen. */
static Stall stall_after(Reading reading, uint32_t now_tick)
{
    double held_ticks = reading.tick && !vouches(reading) ? TICK_HZ * STEP_MS / 1000.0 : 0;
    return (Stall){.began = whole_ticks(now_tick - reading.tick - held_ticks)};
}

/* Sending faster makes each reading worth less, but sending slower does not make it worth more. */
static double step_ms(const StallWatch *watch)
{
    return watch->steps_heard ? lesser(watch->step_ms, STEP_MS) : STEP_MS;
}

static double measured_after_ms(Reading reading, Reading earlier)
{
    return (int32_t)(reading.stamp.measured_ms - earlier.stamp.measured_ms);
}

/* A span is for the watts that it names, so dropping or shuffling readings lends it to no others.
 */
static double vouched_ms(Reading reading, Reading last)
{
    if (reading.stamp.held_w != last.pedalling.power_w)
        return 0;
    return clamp(measured_after_ms(reading, last), 0, lesser(reading.stamp.held_ms, HELD_MAX_MS));
}

/* Up to `age_ms` ago. Spans that meet share their fractions of a tick, and one that stands apart
 * starts on a whole tick, so that rounding adds nothing. */
static void place_span(StallWatch *watch, Reading reading, Reading last, double age_ms,
                       double ticks_per_ms, Stall *stall)
{
    double ticks = vouched_ms(reading, last) * ticks_per_ms;
    double own_end = reading.tick - age_ms * ticks_per_ms, start = watch->covered_tick;
    if (own_end - ticks > start + 1)
        start = floor(own_end - ticks);
    watch->covered_tick = clamp(lesser(start + ticks, own_end + 1), start, reading.tick);
    stall->measured = whole_ticks(reading.tick - floor(start));
    stall->lasts = whole_ticks(floor(watch->covered_tick) - floor(start));
}

/* From `age_ms` ago, and from a little before if that closes a gap. */
static void place_step(StallWatch *watch, double after_ms, double age_ms, double ticks_per_ms,
                       Stall *stall)
{
    double gap_ms = after_ms - step_ms(watch);
    double bridged_ms = gap_ms <= JITTER_MS ? clamp(gap_ms, 0, watch->bridge_ms) : 0;
    watch->bridge_ms -= bridged_ms;
    stall->measured = whole_ticks((age_ms + bridged_ms) * ticks_per_ms);
    /* Rounded where it ends, so that one meets the next. */
    stall->lasts = whole_ticks(stall->measured - (age_ms - step_ms(watch)) * ticks_per_ms);
}

/* At its own time. One that is no newer than those before it, as a repeat is, stands for nothing.
 */
static void place(StallWatch *watch, Reading reading, Reading last, double ticks_per_ms,
                  Stall *stall)
{
    double since_ms = measured_after_ms(reading, watch->anchor);
    if (since_ms <= watch->placed_ms)
        return;
    double age_ms = greater((double)(reading.arrived_ms - watch->anchor.arrived_ms) - since_ms, 0);
    if (vouches(reading))
        place_span(watch, reading, last, age_ms, ticks_per_ms, stall);
    else
        place_step(watch, since_ms - watch->placed_ms, age_ms, ticks_per_ms, stall);
    watch->placed_ms = since_ms;
    watch->is_behind = age_ms > JITTER_MS;
    watch->lag_ms = watch->is_behind ? 0 : age_ms;
}

static void begin_stall(StallWatch *watch, Reading last, double lag_ms, double ticks_per_ms)
{
    watch->anchor = last;
    watch->anchor.arrived_ms -= (int64_t)lag_ms;
    if (last.tick)
        watch->anchor.tick = (uint32_t)greater(last.tick - lag_ms * ticks_per_ms + 0.5, 1);
    watch->placed_ms = 0;
    watch->covered_tick = watch->anchor.tick;
}

/* Readings that trickle in more slowly than they were measured are a stall too, in small pieces. */
static bool is_held_up(StallWatch *watch, Reading reading, Reading last)
{
    double silence_ms = (double)(reading.arrived_ms - last.arrived_ms);
    if (!reading.stamp.measured_ms || !last.stamp.measured_ms)
        return silence_ms > UNTIMED_SILENCE_MS;
    double worth_ms = vouches(reading) ? vouched_ms(reading, last) : STEP_MS;
    bool is_overdue = watch->lag_ms + silence_ms > worth_ms + OVERDUE_MS;
    double due_ms =
        vouches(reading) ? worth_ms : greater(measured_after_ms(reading, last), STEP_MS);
    if (!watch->is_behind)
        watch->lag_ms = greater(watch->lag_ms + (1 - CLOCK_DRIFT) * silence_ms - due_ms, 0);
    return is_overdue;
}

bool stall_watch_hear(StallWatch *watch, Reading reading, double time_scale, Stall *stall,
                      Pedalling *late)
{
    Reading last = watch->last;
    watch->last = reading;
    double silence_ms = (double)(reading.arrived_ms - last.arrived_ms);
    watch->bridge_ms = lesser(watch->bridge_ms + BRIDGE_EARNED * silence_ms, BRIDGE_MAX_MS);
    if (!last.arrived_ms)
        return false;
    double ticks_per_ms = time_scale * TICK_HZ / 1000, last_lag_ms = watch->lag_ms;
    if (is_held_up(watch, reading, last)) {
        if (!watch->is_behind) /* else this is another piece of the same backlog */
            begin_stall(watch, last, last_lag_ms, ticks_per_ms);
        watch->is_behind = reading.stamp.measured_ms && watch->anchor.stamp.measured_ms;
        watch->lag_ms = 0;
        watch->ended_ms = reading.arrived_ms;
    }
    /* What arrives with the end of a silence was held up by it, whatever its times say. */
    int64_t since_ended_ms = reading.arrived_ms - watch->ended_ms;
    if (!watch->is_behind && since_ended_ms > JITTER_MS) {
        watch->steps_heard += watch->steps_heard < STEPS_AVERAGED;
        watch->step_ms +=
            (lesser(silence_ms, TIMED_SILENCE_MS) - watch->step_ms) / watch->steps_heard;
        return false;
    }
    *stall = stall_after(watch->anchor, reading.tick);
    *late = vouches(reading) ? last.pedalling : reading.pedalling;
    /* If the delay has come to stay, this reading counts from now, and so not earlier too. */
    bool has_stayed = since_ended_ms > BACKLOG_MS;
    if (reading.stamp.measured_ms && watch->anchor.stamp.measured_ms &&
        (vouches(reading) || !has_stayed))
        place(watch, reading, last, ticks_per_ms, stall);
    watch->is_behind &= !has_stayed;
    return true;
}

bool stall_watch_silence(const StallWatch *watch, uint32_t now_tick, Stall *stall)
{
    *stall = stall_after(watch->last, now_tick);
    return watch->last.arrived_ms != 0;
}
