/* Steps that come evenly make a run, and a run gives the pace. A step that breaks the run has ended
 * a pause, and is worth no more than its counts at that pace. */
#include "client/sensors/rhythm.h"

#include "common/base/maths.h"

#include <math.h>
#include <string.h>

enum {
    CONVINCING_STEPS = 4,
    DRIFTING_STEPS = 6, /* a change of pace within these is no drift */
    STEADY_MS = 4000,   /* of even pedalling, after which a stroke may be late */
    JITTER_MS = 250,
    EXCUSED_MS = 800,         /* by one page: itself, and two that were lost before it */
    USUAL_COUNT_MS = 1100,    /* many devices update once a second, whatever the cadence */
    SLOWEST_STROKE_MS = 2250, /* so with no cadence beside it, a slower count may be a coast */
    SLOW_COUNT_MS = 3100,     /* is believed beside any cadence */
    SLOWEST_COUNT_MS = 4200,
    STROKES_PER_COUNT_MAX = 5,
};

#define DRIFT 1.1 /* by which a counter may be slower than it has proved to be */
#define LATE 1.5  /* periods */

/* A counter may follow the cadence, or run on a timer. This is the slower of the two. */
static double period_at(Pace pace, double stated_ms)
{
    return pace.period_ms * (pace.stated_ms > 0 ? greater(stated_ms / pace.stated_ms, 1) : 1);
}

static double period_of(const Rhythm *rhythm)
{
    Pace own = rhythm->own;
    if (own.period_ms > own.stated_ms)
        return lesser(period_at(own, rhythm->stroke_ms), SLOWEST_COUNT_MS);
    return own.period_ms > 0 ? own.period_ms : rhythm->stroke_ms;
}

/* The longest period that is put down to the counter, and not to its rider. */
static double slowest_ms(const Rhythm *rhythm, double stated_ms)
{
    Pace proven = rhythm->proven;
    if (stated_ms <= 0)
        return SLOWEST_STROKE_MS;
    if (proven.stated_ms <= 0)
        return clamp(STROKES_PER_COUNT_MAX * stated_ms, SLOW_COUNT_MS, SLOWEST_COUNT_MS);
    bool is_fast = proven.period_ms * STEPS_UNEVEN < proven.stated_ms;
    return clamp(period_at(proven, stated_ms), is_fast ? USUAL_COUNT_MS : 0, SLOWEST_COUNT_MS);
}

/* A network's delays and bursts are no reason to doubt a clock. */
static bool is_only_jitter(const Rhythm *rhythm, const StepSurvey *survey)
{
    if (survey->packet_interval_ms < STEPS_BURST_MS && survey->stated_ms > survey->mean.most_ms)
        return true;
    return rhythm->is_true && rhythm->length < RHYTHM_RUN_MAX &&
           !steps_allow(survey, survey->stated_ms);
}

static void learn(Rhythm *rhythm, const StepSurvey *survey, bool is_timed)
{
    double stated_ms = survey->stated_ms, limit_ms = slowest_ms(rhythm, stated_ms);
    bool agrees = steps_allow(survey, stated_ms), is_full = rhythm->length == RHYTHM_RUN_MAX;
    /* A short run that fits the pace of a full one has nothing to add but noise. */
    bool adds_nothing = !is_full && rhythm->proven.period_ms > 0 && rhythm->own.period_ms > 0 &&
                        steps_allow(survey, rhythm->own.period_ms);
    if (adds_nothing || (is_timed && is_only_jitter(rhythm, survey)))
        return;
    rhythm->is_known |= rhythm->length >= CONVINCING_STEPS;
    if (survey->heard_ms > limit_ms * DRIFT) { /* no counter's pace, but a rider's rests */
        rhythm->patience_ms = 0;
        return;
    }
    bool is_true = agrees && rhythm->is_known && survey->mean.most_ms <= STEPS_UNEVEN * stated_ms &&
                   survey->mean.least_ms >= stated_ms / STEPS_UNEVEN;
    double mean_ms = survey->period_ms;
    rhythm->is_firm |= rhythm->length >= DRIFTING_STEPS;
    rhythm->is_true = is_true || (rhythm->is_true && agrees);
    if (is_true)
        rhythm->own = (Pace){0};
    else if (!agrees || rhythm->own.period_ms > 0 || (!is_timed && mean_ms < stated_ms))
        rhythm->own = (Pace){lesser(mean_ms, limit_ms * DRIFT), stated_ms};
    if (is_full && survey->mean.most_ms <= limit_ms * STEPS_SLACK)
        rhythm->proven = (Pace){lesser(survey->mean.most_ms, limit_ms), stated_ms};
    double longest_wait_ms = survey->waits.least_ms + survey->packet_interval_ms / 2;
    rhythm->patience_ms =
        lesser(greater(is_true ? 0 : survey->mean.most_ms, longest_wait_ms), limit_ms * LATE);
}

/* A clock also times the coast before a stroke, so only two long strokes lower the cadence. */
static void follow_cadence(Rhythm *rhythm, Tally tally)
{
    bool is_long = tally.is_timed && rhythm->stroke_ms > 0 &&
                   tally.stated_ms > LATE * rhythm->stroke_ms + (double)JITTER_MS / tally.count;
    bool could_be_one = tally.count == 1 && tally.stated_ms <= SLOWEST_STROKE_MS;
    if (tally.stated_ms > 0 && (!is_long || (could_be_one && rhythm->has_long_stroke)))
        rhythm->stroke_ms = lesser(tally.stated_ms, SLOWEST_STROKE_MS);
    rhythm->has_long_stroke = is_long;
}

static void drop_steps(Rhythm *rhythm, int count)
{
    rhythm->length -= count;
    memmove(rhythm->run, rhythm->run + count, rhythm->length * sizeof *rhythm->run);
}

/* False if the step breaks the run. A cadence that only drifts costs the run its oldest steps. */
static bool extend_run(Rhythm *rhythm, Step step, StepSurvey *out)
{
    drop_steps(rhythm, rhythm->length == RHYTHM_RUN_MAX);
    rhythm->run[rhythm->length++] = step;
    for (; rhythm->length > 1; drop_steps(rhythm, 1)) {
        *out = steps_survey(rhythm->run, rhythm->length);
        /* A clock knows better than arrivals do, and may hand its strokes over in batches. */
        if (steps_are_even(out->periods) ||
            (step.tally.is_timed && (rhythm->is_true || steps_are_even(out->waits))))
            return true;
        if (rhythm->length <= DRIFTING_STEPS)
            return false;
    }
    return true;
}

/* What looked like the counter's pace may include coasts, but its shortest period has none. */
static void unlearn_coasts(Rhythm *rhythm, const StepSurvey *broken, bool is_timed)
{
    double stated_ms = broken->stated_ms, interval_ms = broken->packet_interval_ms;
    double shortest_ms =
        lesser(lesser(broken->periods.most_ms, broken->earlier_ms), slowest_ms(rhythm, stated_ms));
    bool is_disproved = !rhythm->is_firm && interval_ms >= STEPS_BURST_MS &&
                        rhythm->own.period_ms > STEPS_UNEVEN * shortest_ms;
    if (rhythm->is_known && !is_disproved)
        return;
    bool is_slow = shortest_ms > STEPS_UNEVEN * stated_ms && rhythm->length > 2 &&
                   steps_were_heard(broken) && !rhythm->has_long_stroke;
    bool is_fast = !is_timed && shortest_ms * STEPS_SLACK < stated_ms;
    bool has_own_pace = is_slow || is_fast || stated_ms <= 0;
    rhythm->own = has_own_pace ? (Pace){shortest_ms, stated_ms} : (Pace){0};
    rhythm->patience_ms = has_own_pace ? shortest_ms + interval_ms : 0;
}

/* Begins a new run, with the last step of the broken one. */
static Strokes end_pause(Rhythm *rhythm, Tally tally, const StepSurvey *broken)
{
    double recalled_ms = 0;
    if (rhythm->length > 1) {
        recalled_ms = rhythm->is_known ? 0 : rhythm->doubted_ms;
        unlearn_coasts(rhythm, broken, tally.is_timed);
        rhythm->is_known = true;
    }
    rhythm->is_true |= rhythm->has_long_stroke && rhythm->own.period_ms <= 0;
    drop_steps(rhythm, rhythm->length - 1);
    Step *step = rhythm->run;
    if (step->earliest_ms < step->latest_ms - USUAL_COUNT_MS) /* the rest was the pause */
        step->earliest_ms = step->latest_ms - USUAL_COUNT_MS;
    return (Strokes){.ridden_ms = tally.count * period_of(rhythm) - recalled_ms,
                     .has_paused = true};
}

/* Whether more time has passed than the step's counts, and one more, can have taken. */
static bool is_overdue(const Rhythm *rhythm, Step step, double elapsed_ms, const StepSurvey *survey)
{
    /* A slow clock takes longer to show in packets that are far apart. */
    double doubt_ms = step.tally.is_timed && rhythm->own.period_ms <= 0 && !rhythm->is_true
                          ? survey->packet_interval_ms
                          : 0;
    double period_ms = period_of(rhythm);
    if (!rhythm->is_known)
        period_ms = slowest_ms(rhythm, rhythm->stroke_ms);
    else if (rhythm->own.period_ms > 0)
        period_ms = greater(period_ms, rhythm->patience_ms);
    return elapsed_ms >
           (step.tally.count + 1) * period_ms + step.busy_ms + doubt_ms + JITTER_MS / 2.0;
}

/* For a step that ends no pause. While a run keeps to the period, a count is worth their mean. */
static Strokes time_step(Rhythm *rhythm, Tally tally, const StepSurvey *survey)
{
    bool is_telling =
        steps_were_heard(survey) && rhythm->length >= (rhythm->is_known ? CONVINCING_STEPS : 2);
    if (is_telling)
        learn(rhythm, survey, tally.is_timed);
    else if (!rhythm->is_known && rhythm->length == 1)
        rhythm->patience_ms = slowest_ms(rhythm, tally.stated_ms);
    double period_ms = period_of(rhythm);
    bool keeps_time = is_telling && (!rhythm->is_known || steps_allow(survey, period_ms));
    if ((keeps_time && !(tally.is_timed && rhythm->is_true)) || period_ms <= 0)
        period_ms = survey->period_ms;
    if (!rhythm->is_known && tally.stated_ms > 0)
        rhythm->doubted_ms += tally.count * greater(period_ms - tally.stated_ms, 0);
    return (Strokes){.ridden_ms = tally.count * period_ms,
                     .is_even = keeps_time && rhythm->length >= RHYTHM_RUN_MAX / 2};
}

static double due_ms(const Rhythm *rhythm, Tally tally)
{
    const Step *first = rhythm->run, *last = first + rhythm->length - 1;
    bool is_steady =
        last->latest_ms - first->latest_ms >= STEADY_MS || rhythm->length == RHYTHM_RUN_MAX;
    double own_ms = greater(period_of(rhythm) * (is_steady ? LATE : 1), rhythm->patience_ms);
    /* A counter that is faster than the cranks may still wait for them. */
    return greater(own_ms, tally.is_timed ? 0 : tally.stated_ms);
}

static Strokes take_step(Rhythm *rhythm, Step step)
{
    Tally tally = step.tally;
    double elapsed_ms =
        rhythm->length ? (double)(step.latest_ms - rhythm->run[rhythm->length - 1].latest_ms) : 0;
    StepSurvey survey = {0};
    follow_cadence(rhythm, tally);
    bool has_paused = !extend_run(rhythm, step, &survey) ||
                      (rhythm->has_long_stroke && rhythm->own.period_ms <= 0) ||
                      is_overdue(rhythm, step, elapsed_ms, &survey);
    Strokes strokes =
        has_paused ? end_pause(rhythm, tally, &survey) : time_step(rhythm, tally, &survey);
    strokes.count = tally.count;
    strokes.due_ms = due_ms(rhythm, tally);
    return strokes;
}

Tally tally_of_turns(Turns *turns, TurnsKind kind, TurnCount count, int64_t now_ms)
{
    NewTurns new = turns_take(turns, kind, count, now_ms);
    if (new.count == 0)
        return (Tally){.is_timed = turns->has_rate};
    return (Tally){new.count, new.duration_ms / new.count, new.duration_ms > 0};
}

Strokes rhythm_take(Rhythm *rhythm, Tally tally, int64_t now_ms)
{
    Strokes strokes = {0};
    double interval_ms = lesser((double)(now_ms - rhythm->packet_ms), rhythm->interval_ms);
    if (tally.count > 0)
        strokes = take_step(rhythm,
                            (Step){tally, rhythm->packet_ms, now_ms, rhythm->busy_ms, interval_ms});
    rhythm->interval_ms = tally.count > 0 || !rhythm->packet_ms ? INFINITY : interval_ms;
    strokes.counted = true;
    strokes.is_timed = tally.is_timed && rhythm->own.period_ms <= 0;
    rhythm->packet_ms = rhythm->heard_ms = now_ms;
    rhythm->busy_ms = 0;
    return strokes;
}

void rhythm_excuse(Rhythm *rhythm, int64_t now_ms)
{
    double busy_ms = lesser((double)(now_ms - rhythm->heard_ms), EXCUSED_MS);
    rhythm->busy_ms = lesser(rhythm->busy_ms + busy_ms, SLOWEST_STROKE_MS);
    rhythm->heard_ms = now_ms;
}

void rhythm_restart(Rhythm *rhythm)
{
    rhythm->length = 0;
}
