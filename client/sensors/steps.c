/* Packets come on a grid, so even steps may differ by one packet interval and no more. */
#include "client/sensors/steps.h"

#include "common/base/maths.h"

#include <math.h>

#define SILENT_SHARE_MAX 0.3

static void widen(MsBounds *bounds, double still_ms, double span_ms)
{
    bounds->least_ms = greater(bounds->least_ms, still_ms);
    bounds->most_ms = lesser(bounds->most_ms, span_ms);
}

static double window_ms(const Step *step)
{
    return (double)(step->latest_ms - step->earliest_ms);
}

static bool are_in_phase(const Step *a, const Step *b)
{
    return fabs(window_ms(a) - window_ms(b)) < STEPS_BURST_MS;
}

/* Trainers send their pages in pairs, and only whole rounds of such a pattern give a fair mean. */
static double mean_period_ms(const Step *first, const Step *last)
{
    if (last - first > 2 && !are_in_phase(first, last) && are_in_phase(first + 1, last))
        first++;
    double count = 0;
    for (const Step *step = first + 1; step <= last; step++)
        count += step->tally.count;
    return (double)(last->latest_ms - first->latest_ms) / count;
}

StepSurvey steps_survey(const Step *steps, int step_count)
{
    const Step *first = steps, *last = steps + step_count - 1;
    StepSurvey survey = {.periods = {0, INFINITY}, .waits = {0, INFINITY}};
    double interval_ms = INFINITY, count = 0, stated_count = 0, silent_ms = 0, last_silent_ms = 0;
    for (const Step *step = first; step <= last; step++)
        interval_ms = lesser(interval_ms, step->interval_ms);
    for (const Step *step = first + 1; step <= last; step++) {
        const Tally *tally = &step->tally;
        double still_ms = (double)(step->earliest_ms - step[-1].latest_ms);
        double span_ms = (double)(step->latest_ms - step[-1].earliest_ms) - interval_ms;
        widen(&survey.waits, still_ms, span_ms);
        widen(&survey.periods, still_ms / tally->count, span_ms / tally->count);
        last_silent_ms = greater(window_ms(step) - step->busy_ms - interval_ms, 0);
        silent_ms += last_silent_ms;
        count += tally->count;
        stated_count += tally->stated_ms > 0 ? tally->count : 0;
        survey.stated_ms += tally->count * tally->stated_ms;
    }
    double duration_ms = (double)(last->latest_ms - first->latest_ms);
    survey.period_ms = mean_period_ms(first, last);
    survey.earlier_ms = step_count > 2 ? mean_period_ms(first, last - 1) : INFINITY;
    survey.stated_ms /= greater(stated_count, 1);
    survey.mean = (MsBounds){(double)(last->earliest_ms - first->latest_ms) / count,
                             (double)(last->latest_ms - first->earliest_ms) / count};
    survey.heard_ms = survey.mean.least_ms - (silent_ms - last_silent_ms) / count;
    survey.packet_interval_ms = interval_ms;
    survey.silent_share = silent_ms / greater(duration_ms, 1);
    return survey;
}

bool steps_are_even(MsBounds extremes)
{
    return extremes.least_ms <= STEPS_UNEVEN * extremes.most_ms + STEPS_BURST_MS;
}

bool steps_were_heard(const StepSurvey *survey)
{
    bool was_seen_to_wait =
        survey->stated_ms > 0 && survey->waits.least_ms * STEPS_SLACK >= survey->stated_ms;
    bool has_bursts = survey->packet_interval_ms < STEPS_BURST_MS; /* so all waits look silent */
    return survey->silent_share <= SILENT_SHARE_MAX || was_seen_to_wait || has_bursts;
}

bool steps_allow(const StepSurvey *survey, double period_ms)
{
    return period_ms > 0 && survey->heard_ms <= period_ms * STEPS_SLACK &&
           period_ms <= survey->mean.most_ms * STEPS_SLACK;
}
