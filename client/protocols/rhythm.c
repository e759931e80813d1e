/* Every count is worth one period at the counter's pace. A step that comes later than that has
 * ended a pause, and teaches nothing about the pace. */
#include "client/protocols/rhythm.h"

#include "common/base/maths.h"

#include <math.h>
#include <string.h>

enum {
    CONVINCING_STEPS = 3,
    EVEN_STEPS = 8,
    PACE_MS = 20000,  /* of pedalling, which the pace is the mean of */
    STEADY_MS = 4000, /* of even pedalling, after which a stroke may be late */
    BURST_MS = 50,    /* packets closer than this were held up on their way */
    JITTER_MS = 125,
    EXCUSED_MS = 800,         /* by one page: itself, and two that were lost before it */
    USUAL_COUNT_MS = 1000,    /* many devices update once a second, whatever the cadence */
    SLOWEST_STROKE_MS = 2000, /* so with no cadence beside it, a slower count may be a coast */
    SLOW_COUNT_MS = 3000,     /* is believed beside any cadence */
    SLOWEST_COUNT_MS = 4000,
    STROKES_PER_COUNT_MAX = 3,
};

#define SLACK 1.03  /* for a cadence in whole rpm */
#define DRIFT 1.1   /* by which a pace may change unremarked */
#define UNEVEN 1.25 /* and from one count to the next */
#define LATE 1.5    /* periods */

static double window_ms(const CounterStep *step)
{
    return (double)(step->latest_ms - step->earliest_ms);
}

/* Whether the device was silent for so long that its rider may have coasted unseen. */
static bool follows_silence(const CounterStep *step)
{
    return window_ms(step) - step->busy_ms >
           greater(USUAL_COUNT_MS, 3 * step->interval_ms) + JITTER_MS;
}

/* Trainers send their pages in pairs, so a move is put in the middle of its window. */
static double lag_ms(const CounterStep *step)
{
    return lesser(window_ms(step), USUAL_COUNT_MS) / 2;
}

/* The least time for which the counter stood before this step. */
static double still_ms(const CounterStep *step)
{
    return (double)(step->earliest_ms - step[-1].latest_ms);
}

/* Of the steps after `first`, up to `last`. */
static Span span_of(const CounterStep *first, const CounterStep *last)
{
    Span span = {.elapsed_ms =
                     (double)(last->latest_ms - first->latest_ms) - lag_ms(last) + lag_ms(first),
                 .doubt_ms = lag_ms(first) + lag_ms(last)};
    for (const CounterStep *step = first + 1; step <= last; step++) {
        span.count += step->report.count;
        span.stated_ms += step->report.count * step->report.stated_ms;
    }
    return span;
}

/* A counter may follow the cadence, or run on a timer. This is the slower of the two. */
static double period_at(Span span, double stated_ms)
{
    return span.elapsed_ms *
           greater(1 / span.count, span.stated_ms > 0 ? stated_ms / span.stated_ms : 0);
}

static double longest_period_at(Span span, double stated_ms)
{
    span.elapsed_ms += span.doubt_ms;
    return period_at(span, stated_ms);
}

/* The longest period that may be the counter's own pace; any longer is the rider pausing. */
static double slowest_ms(const Rhythm *rhythm, double stated_ms)
{
    if (stated_ms <= 0)
        return SLOWEST_STROKE_MS;
    double limit_ms = clamp(STROKES_PER_COUNT_MAX * stated_ms, SLOW_COUNT_MS, SLOWEST_COUNT_MS);
    if (rhythm->fastest.count == 0)
        return limit_ms;
    double proven_ms = longest_period_at(rhythm->fastest, stated_ms);
    return lesser(greater(proven_ms, stated_ms), limit_ms);
}

static bool agrees(Span span)
{
    return span.stated_ms > 0 &&
           fabs(span.elapsed_ms - span.stated_ms) <= (SLACK - 1) * span.stated_ms + span.doubt_ms;
}

/* Whether the counter keeps the time that it states, for all that is known. */
static bool is_true(const Rhythm *rhythm)
{
    return rhythm->has_timed_coast || agrees(rhythm->pace);
}

static double period_ms(const Rhythm *rhythm)
{
    double stroke_ms = rhythm->stroke_ms;
    if (rhythm->pace.count == 0 || is_true(rhythm))
        return stroke_ms > 0 ? stroke_ms : USUAL_COUNT_MS;
    return lesser(period_at(rhythm->pace, stroke_ms), SLACK * slowest_ms(rhythm, stroke_ms));
}

/* The most that it may turn out to be. */
static double longest_period_ms(const Rhythm *rhythm)
{
    double limit_ms = slowest_ms(rhythm, rhythm->stroke_ms);
    if (rhythm->pace.count == 0)
        return limit_ms;
    return lesser(longest_period_at(rhythm->pace, rhythm->stroke_ms), limit_ms);
}

/* A clock also times the coast before a stroke, so only two long strokes lower the cadence. */
static void follow_cadence(Rhythm *rhythm, CounterReport report)
{
    bool is_long = report.is_timed && rhythm->stroke_ms > 0 &&
                   report.stated_ms > LATE * rhythm->stroke_ms + 2.0 * JITTER_MS / report.count;
    bool could_be_one = report.count == 1 && report.stated_ms <= SLOWEST_STROKE_MS;
    if (report.stated_ms > 0 && (!is_long || (could_be_one && rhythm->has_long_stroke)))
        rhythm->stroke_ms = lesser(report.stated_ms, SLOWEST_STROKE_MS);
    rhythm->has_long_stroke = is_long || (report.is_timed && report.stated_ms > SLOWEST_STROKE_MS);
}

/* A clock that is made up from the cadence runs on as if there had been none. */
static bool times_coast(const Rhythm *rhythm, const CounterStep *step)
{
    return rhythm->has_long_stroke && agrees(span_of(step - 1, step));
}

static bool is_late(const Rhythm *rhythm, const CounterStep *step)
{
    bool has_pace = rhythm->pace.count > 0;
    double count = step->report.count, elapsed_ms = (double)(step->latest_ms - step[-1].latest_ms);
    double longest_ms =
        has_pace || !follows_silence(step) ? longest_period_ms(rhythm) : period_ms(rhythm);
    /* After a silence we cannot tell when the counter moved, but can tell if it moved too little.
     */
    bool is_overdue = elapsed_ms > (count + 1) * longest_ms + step->busy_ms + JITTER_MS;
    if (step->has_rested || rhythm->has_long_stroke || is_overdue)
        return true;
    if (step->report.is_timed && is_true(rhythm) && rhythm->is_settled)
        return false; /* a clock knows better than arrivals do */
    /* Strokes that are handed over once a second come now one, now two at a time. */
    if (step - rhythm->steps > 1 && fabs(still_ms(step) - still_ms(step - 1)) < BURST_MS)
        count = greater(count, step[-1].report.count);
    if (has_pace) /* one wait is known only to a packet, and so is all of a young pace */
        longest_ms = greater((longest_ms + period_at(rhythm->pace, rhythm->stroke_ms)) / 2,
                             period_ms(rhythm));
    return still_ms(step) > count * longest_ms * DRIFT + BURST_MS;
}

/* Whether the last step shows that the one before it, which seemed on time, was late. */
static bool follows_rest(const Rhythm *rhythm, const CounterStep *last)
{
    const CounterStep *before = last - 1;
    return !rhythm->is_settled && before > rhythm->steps && !before->is_late && !last->is_late &&
           !follows_silence(before) && before->report.count == last->report.count &&
           still_ms(before) > UNEVEN * span_of(before, last).elapsed_ms + BURST_MS;
}

/* A silence may be lost packets or a coast, and only a pace that is known can tell which. */
static bool is_telling(const Rhythm *rhythm, const CounterStep *step)
{
    if (rhythm->pace.count < CONVINCING_STEPS)
        return !follows_silence(step) && !follows_silence(step - 1);
    return !(step[-1].is_late && follows_silence(step - 1));
}

static void blend(Span *pace, Span step)
{
    double kept = lesser(PACE_MS / greater(pace->elapsed_ms, 1), 1);
    *pace = (Span){kept * pace->count + step.count, kept * pace->elapsed_ms + step.elapsed_ms,
                   kept * pace->stated_ms + step.stated_ms,
                   pace->count > 0 ? greater(pace->doubt_ms, step.doubt_ms) : step.doubt_ms};
}

/* A counter that is slower than the cranks cannot move twice between two packets close together. */
static bool has_outrun(const Rhythm *rhythm, const CounterStep *step)
{
    CounterReport report = step->report;
    return report.count > 1 && report.stated_ms > 0 && !step->is_held_up && !rhythm->is_settled &&
           period_ms(rhythm) >
               UNEVEN * greater(report.stated_ms, window_ms(step) / (report.count - 1));
}

/* Takes up any pace that the latest steps prove to be faster. Returns by how much the counts before
 * them were overrated. */
static double speed_up(Rhythm *rhythm, const CounterStep *last)
{
    Span before = rhythm->pace;
    for (const CounterStep *first = last - 1; first >= rhythm->steps && !first->is_held_up;
         first--) {
        Span span = span_of(first, last);
        double stated_ms = span.stated_ms / span.count;
        double most_ms = (double)(last->latest_ms - first->earliest_ms + BURST_MS) / span.count;
        if (last - first >= CONVINCING_STEPS && stated_ms > 0 &&
            (rhythm->fastest.count == 0 || most_ms < longest_period_at(rhythm->fastest, stated_ms)))
            rhythm->fastest = span;
        if (rhythm->pace.count == 0 || (last->report.is_timed && agrees(rhythm->pace)))
            continue;
        if (most_ms * SLACK < period_at(rhythm->pace, stated_ms) ||
            (first == last - 1 && follows_rest(rhythm, last)))
            rhythm->pace = span;
    }
    if (has_outrun(rhythm, last)) {
        double stated_ms = last->report.count * last->report.stated_ms;
        rhythm->pace = (Span){last->report.count, stated_ms, stated_ms, window_ms(last)};
    }
    if (rhythm->is_settled || before.count == 0 || rhythm->has_timed_coast || agrees(before))
        return 0;
    double longest_ms = longest_period_at(rhythm->pace, before.stated_ms / before.count);
    return greater(before.elapsed_ms - before.count * longest_ms, 0);
}

/* Late steps that are as even as a counter's are its new pace, if it can be so slow. */
static void slow_down(Rhythm *rhythm, const CounterStep *last)
{
    if (last - rhythm->steps < CONVINCING_STEPS)
        return;
    Span span = span_of(last - CONVINCING_STEPS, last);
    double mean_ms = span.elapsed_ms / span.count;
    for (const CounterStep *step = last; step > last - CONVINCING_STEPS; step--) {
        double even_ms = step->report.count * mean_ms;
        if (!step->is_late || step->has_rested || still_ms(step) > even_ms * DRIFT ||
            longest_period_at(span_of(step - 1, step), 0) * DRIFT < mean_ms)
            return;
    }
    if (mean_ms <= DRIFT * slowest_ms(rhythm, rhythm->stroke_ms))
        rhythm->pace = span;
}

static double due_ms(const Rhythm *rhythm, const CounterStep *last)
{
    bool is_steady = last->latest_ms - rhythm->paused_ms >= STEADY_MS;
    double due_ms = period_ms(rhythm) * (is_steady ? LATE : 1);
    if (!rhythm->has_timed_coast)
        due_ms = greater(due_ms, longest_period_ms(rhythm));
    for (const CounterStep *step = rhythm->steps + 1; step <= last; step++)
        if (!step->is_late) /* it may move by several counts at a time */
            due_ms = greater(due_ms, still_ms(step) + BURST_MS);
    /* A counter that is faster than the cranks may still wait for them. */
    return greater(due_ms, rhythm->stroke_ms);
}

static Strokes take_step(Rhythm *rhythm, CounterStep taken)
{
    if (rhythm->length == RHYTHM_STEPS)
        memmove(rhythm->steps, rhythm->steps + 1, --rhythm->length * sizeof taken);
    CounterStep *step = &rhythm->steps[rhythm->length++];
    *step = taken;
    follow_cadence(rhythm, step->report);
    step->is_late = rhythm->length == 1 || is_late(rhythm, step);
    if (step->is_late) {
        rhythm->paused_ms = step->latest_ms;
        rhythm->even_steps = 0;
        slow_down(rhythm, step);
        rhythm->has_timed_coast |= rhythm->length > 1 && times_coast(rhythm, step);
    } else {
        if (is_telling(rhythm, step))
            blend(&rhythm->pace, span_of(step - 1, step));
        rhythm->even_steps += rhythm->even_steps < EVEN_STEPS;
    }
    double overrated_ms = speed_up(rhythm, step);
    rhythm->is_settled |= rhythm->even_steps == EVEN_STEPS;
    rhythm->has_timed_coast &= rhythm->even_steps < EVEN_STEPS;
    return (Strokes){.count = step->report.count,
                     .ridden_ms = step->report.count * period_ms(rhythm) - overrated_ms,
                     .has_paused = (step->is_late && rhythm->length > 1) || overrated_ms > 0,
                     .is_even = rhythm->even_steps == EVEN_STEPS,
                     .due_ms = due_ms(rhythm, step)};
}

CounterReport rhythm_report_of_turns(Turns *turns, TurnsKind kind, TurnCount count, int64_t now_ms)
{
    NewTurns new = turns_take(turns, kind, count, now_ms);
    if (new.count == 0)
        return (CounterReport){.is_timed = turns->has_rate};
    return (CounterReport){new.count, new.duration_ms / new.count, new.duration_ms > 0};
}

/* Watts that vary between counts show pedalling, so on such a device, watts that stick show a rest.
 * That is needed only until the pace is known, and a trainer at a fixed power can look the same. */
static void watch_watts(Rhythm *rhythm, CounterStep *step, CounterReport report)
{
    if (!report.has_power)
        return;
    bool has_changed = report.power_w != step->report.power_w;
    if (has_changed)
        rhythm->changed_ms = step->latest_ms;
    step->has_varied |= has_changed && report.count == 0;
    step->has_stuck |= (double)(step->latest_ms - rhythm->changed_ms) >
                       LATE * greater(rhythm->stroke_ms, USUAL_COUNT_MS);
    step->has_rested |=
        report.power_w <= 0 || (step->has_varied && step->has_stuck && !rhythm->is_settled);
}

Strokes rhythm_take(Rhythm *rhythm, CounterReport report, int64_t now_ms)
{
    Strokes strokes = {0};
    CounterStep step = rhythm->next;
    bool is_in_burst = now_ms - step.earliest_ms < BURST_MS;
    step.latest_ms = now_ms;
    step.is_held_up |= is_in_burst;
    watch_watts(rhythm, &step, report);
    step.report = report;
    if (report.count > 0)
        strokes = take_step(rhythm, step);
    rhythm->next = report.count > 0 ? (CounterStep){.report = report} : step;
    rhythm->next.earliest_ms = now_ms;
    rhythm->next.interval_ms = window_ms(&step);
    rhythm->next.busy_ms = 0;
    rhythm->next.is_held_up = is_in_burst;
    rhythm->heard_ms = now_ms;
    strokes.counted = true;
    strokes.is_timed = report.is_timed && (rhythm->pace.count == 0 || is_true(rhythm));
    return strokes;
}

void rhythm_excuse(Rhythm *rhythm, int64_t now_ms)
{
    double busy_ms = lesser((double)(now_ms - rhythm->heard_ms), EXCUSED_MS);
    rhythm->next.busy_ms = lesser(rhythm->next.busy_ms + busy_ms, SLOWEST_STROKE_MS);
    rhythm->heard_ms = now_ms;
}

void rhythm_restart(Rhythm *rhythm)
{
    rhythm->length = 0;
}
