#include "server/race/stall_watch.h"

#include "common/base/maths.h"

enum {
    /* Readings with times come ten times a second, and those without at least twice. */
    STEP_MS = 100,
    TIMED_SILENCE_MS = 250,
    UNTIMED_SILENCE_MS = 600,
    STEPS_AVERAGED = 64,
    JITTER_MS = 40,
    BACKLOG_MS = 1000, /* the longest that one may take to arrive */
};

static uint16_t whole_ticks(double ticks)
{
    return (uint16_t)clamp(ticks + 0.5, 0, UINT16_MAX);
}

/* A reading holds for a step before anything is missing, unless it is one from the pen. */
static Stall stall_after(Reading reading, uint32_t now_tick)
{
    double held_ticks = reading.tick ? TICK_HZ * STEP_MS / 1000.0 : 0;
    return (Stall){.began = whole_ticks(now_tick - reading.tick - held_ticks)};
}

static double step_ms(const StallWatch *watch)
{
    return watch->steps_heard ? watch->step_ms : STEP_MS;
}

/* Straight after the one before, unless its time says that some are missing in between. */
static void place(StallWatch *watch, Reading reading, double time_scale, Stall *stall)
{
    int32_t since_ms = (int32_t)(reading.measured_ms - watch->anchor.measured_ms);
    watch->is_behind = true;
    if (watch->may_repeat && since_ms < watch->placed_ms + step_ms(watch) / 2)
        return;
    watch->may_repeat = false;
    watch->placed_ms += step_ms(watch);
    if (since_ms > watch->placed_ms + JITTER_MS)
        watch->placed_ms = since_ms;
    double age_ms = (double)(reading.arrived_ms - watch->anchor.arrived_ms) - watch->placed_ms;
    double ticks_per_ms = time_scale * TICK_HZ / 1000;
    stall->measured = whole_ticks(age_ms * ticks_per_ms);
    /* Rounded where it ends, so that one meets the next. */
    double ended_ticks = (greater(age_ms, 0) - step_ms(watch)) * ticks_per_ms;
    stall->lasts = whole_ticks(stall->measured - ended_ticks);
    watch->is_behind = age_ms > JITTER_MS;
}

bool stall_watch_hear(StallWatch *watch, Reading reading, double time_scale, Stall *stall)
{
    Reading last = watch->last;
    watch->last = reading;
    if (!last.arrived_ms)
        return false;
    double silence_ms = (double)(reading.arrived_ms - last.arrived_ms);
    bool is_timed = reading.measured_ms && last.measured_ms;
    if (silence_ms > (is_timed ? TIMED_SILENCE_MS : UNTIMED_SILENCE_MS)) {
        if (!watch->is_behind) { /* else this is another piece of the same backlog */
            watch->anchor = last;
            watch->placed_ms = 0;
        }
        watch->ended_ms = reading.arrived_ms;
    }
    /* What arrives with the end of a silence was held up by it, whatever its times say. */
    if (reading.arrived_ms - watch->ended_ms > (watch->is_behind ? BACKLOG_MS : JITTER_MS)) {
        watch->steps_heard += watch->steps_heard < STEPS_AVERAGED;
        watch->step_ms +=
            (lesser(silence_ms, TIMED_SILENCE_MS) - watch->step_ms) / watch->steps_heard;
        watch->is_behind = watch->may_repeat = false;
        return false;
    }
    *stall = stall_after(watch->anchor, reading.tick);
    if (reading.measured_ms && watch->anchor.measured_ms)
        place(watch, reading, time_scale, stall);
    return true;
}

void stall_watch_reconnect(StallWatch *watch)
{
    watch->may_repeat = true;
}

bool stall_watch_silence(const StallWatch *watch, uint32_t now_tick, Stall *stall)
{
    *stall = stall_after(watch->last, now_tick);
    return watch->last.arrived_ms != 0;
}
