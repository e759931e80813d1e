/* Reading is a pure function of the last packet and its age; the next packet settles the account
 * for the time between. */
#include "client/sensors/credit.h"

#include "common/athlete/body.h"
#include "common/base/maths.h"

#include <math.h>

enum {
    USUAL_INTERVAL_MS = 1000,
    SLOWEST_INTERVAL_MS = 2250,
    JITTER_MS = 250,
    STEADY_MS = 4000, /* of pedalling, after which a rider gets the benefit of the doubt */
    SLOWEST_STROKE_MS = 2000,
    MEAN_MS = 10000,
    DEBT_LAPSES_MS = 30000,
    SPIKE_FLOOR_W = 1500,
    SPIKE_RISE_W = 1000,
};

#define REPAID_SHARE 0.5
#define LATE_STROKE 1.5 /* periods */

/* The middle of the last three, so that one gap or one doubled packet does not move it. */
static int interval_ms(const Credit *credit)
{
    const int *last = credit->intervals_ms;
    if (!last[0])
        return USUAL_INTERVAL_MS;
    return last[2] ? (int)clamp(last[0], lesser(last[1], last[2]), greater(last[1], last[2]))
                   : last[0];
}

/* How long a packet's value stands before it is missed. */
static int current_ms(const Credit *credit)
{
    return (int)greater(interval_ms(credit), USUAL_INTERVAL_MS) + JITTER_MS;
}

/* A rider who keeps stopping gets no benefit of the doubt. */
static bool is_steady(const Credit *credit)
{
    return !credit->has_stopped || credit->packet_ms - credit->run_began_ms >= STEADY_MS;
}

/* How long it stands with bridging. */
static int bridged_until_ms(const Credit *credit)
{
    int from_ms = current_ms(credit);
    if (credit->measured_w <= 0)
        return CREDIT_SILENCE_MS;
    if (!is_steady(credit))
        return from_ms;
    double until_ms =
        lesser(interval_ms(credit) + JITTER_MS + CREDIT_GAP_MAX_MS, CREDIT_SILENCE_MS);
    return (int)clamp(until_ms, from_ms, from_ms + CREDIT_ALLOWANCE_MS - credit->bridged_ms);
}

static double bridging_w(const Credit *credit)
{
    return round(lesser(credit->credited_w, credit->mean_w));
}

SensorReading credit_read(const Credit *credit, int64_t now_ms)
{
    int64_t age_ms = now_ms - credit->packet_ms;
    if (!credit->seen || age_ms >= bridged_until_ms(credit))
        return (SensorReading){0};
    bool bridged = age_ms >= current_ms(credit) && credit->measured_w > 0;
    return (SensorReading){
        .has_power = true,
        .power_w = bridged ? bridging_w(credit) : credit->credited_w,
        .bridged = bridged,
    };
}

static void end_run(Credit *credit, int64_t now_ms)
{
    credit->has_stopped = true;
    credit->run_began_ms = now_ms;
}

/* Nothing says that the rider pedalled through it, so all that was credited past the moment when a
 * packet was due comes out of the allowance, or else becomes a debt. */
static void settle_gap(Credit *credit, double age_ms, int64_t now_ms)
{
    int overdue_ms = (int)lesser(age_ms, bridged_until_ms(credit)) - interval_ms(credit);
    int allowed_ms =
        is_steady(credit) ? clamp_int(CREDIT_ALLOWANCE_MS - credit->bridged_ms, 0, overdue_ms) : 0;
    credit->gaps++;
    credit->bridged_ms += allowed_ms;
    credit->debt_j += credit->measured_w * (overdue_ms - allowed_ms) / 1000;
    credit->cranks.turning = false;
    if (age_ms > CREDIT_SILENCE_MS + 2 * JITTER_MS || allowed_ms == 0)
        end_run(credit, now_ms);
}

/* Accounts for the time since the last packet. */
static void settle(Credit *credit, int64_t now_ms)
{
    double age_ms = (double)(now_ms - credit->packet_ms);
    double held_ms = lesser(age_ms, current_ms(credit));
    credit->debt_j -= (credit->measured_w - credit->credited_w) * held_ms / 1000;
    credit->debt_j = greater(credit->debt_j, 0);
    credit->cranks.unearned_ms += held_ms;
    if (age_ms > held_ms && credit->measured_w > 0)
        settle_gap(credit, age_ms, now_ms);
    if (age_ms > DEBT_LAPSES_MS || (credit->measured_w <= 0 && credit->mean_w < 1))
        credit->debt_j = 0;
    credit->mean_w = lerp(credit->measured_w, credit->mean_w, exp(-held_ms / MEAN_MS));
    if (age_ms > 0 && age_ms <= SLOWEST_INTERVAL_MS) {
        credit->intervals_ms[2] = credit->intervals_ms[1];
        credit->intervals_ms[1] = credit->intervals_ms[0];
        credit->intervals_ms[0] = (int)age_ms;
    }
}

static void count_strokes(Credit *credit, Strokes strokes, int64_t now_ms)
{
    double duration_ms = strokes.new.duration_ms, period_ms = duration_ms / strokes.new.count;
    bool follows_on =
        duration_ms > 0 && (credit->cranks.turning || duration_ms <= SLOWEST_STROKE_MS);
    bool is_regular = follows_on && period_ms <= LATE_STROKE * credit->cranks.period_ms;
    credit->cranks.regular_ms = is_regular ? credit->cranks.regular_ms + duration_ms : 0;
    if (follows_on)
        credit->cranks.period_ms = clamp(period_ms, strokes.period_ms, SLOWEST_STROKE_MS);
    else if (!credit->cranks.ever_turned)
        credit->cranks.period_ms = SLOWEST_STROKE_MS;
    if (credit->cranks.turning && follows_on) {
        /* Bounded, so that two clocks drifting apart for an hour add up to nothing. */
        credit->cranks.unearned_ms =
            clamp(credit->cranks.unearned_ms - duration_ms, -SLOWEST_STROKE_MS, USUAL_INTERVAL_MS);
    } else {
        credit->cranks.unearned_ms = 0;
        credit->cranks.opening_count = strokes.new.count;
    }
    credit->cranks.ever_turned = credit->cranks.turning = true;
    credit->cranks.last_ms = now_ms;
    credit->cranks.trusted_until_ms = 0;
}

/* For a stop that began and ended between two packets. */
static void settle_pause(Credit *credit, NewTurns new, double power_w)
{
    double period_ms = credit->cranks.period_ms, pause_ms = new.duration_ms - new.count *period_ms;
    if (credit->cranks.turning && pause_ms > (LATE_STROKE - 1) * period_ms + JITTER_MS)
        credit->debt_j +=
            clamp(power_w, 0, credit->measured_w) * lesser(pause_ms, SLOWEST_STROKE_MS) / 1000;
}

/* Many meters repeat their last watts for seconds after the cranks stop. */
static bool cranks_are_still(Credit *credit, Strokes strokes, double power_w, int64_t now_ms)
{
    if (power_w > 0 && credit->reported_w <= 0) /* no repeat: the first stroke is under way */
        credit->cranks.trusted_until_ms = now_ms + SLOWEST_STROKE_MS;
    credit->reported_w = power_w;
    if (strokes.new.count > 0) {
        settle_pause(credit, strokes.new, power_w);
        count_strokes(credit, strokes, now_ms);
    }
    double period_ms = credit->cranks.period_ms;
    double due_ms = credit->cranks.regular_ms >= STEADY_MS ? LATE_STROKE * period_ms : period_ms;
    if (credit->cranks.turning && (double)(now_ms - credit->cranks.last_ms) >= due_ms) {
        double unearned_ms = credit->cranks.unearned_ms - credit->cranks.opening_count * period_ms;
        if (power_w > 0)
            credit->debt_j += credit->measured_w * greater(unearned_ms, 0) / 1000;
        credit->cranks.turning = false;
    }
    return strokes.counted && credit->cranks.ever_turned && !credit->cranks.turning &&
           now_ms >= credit->cranks.trusted_until_ms;
}

/* A leap to sprinters' watts counts once the next packet agrees. */
static bool is_spike(Credit *credit, double power_w, int64_t now_ms)
{
    if (!(fabs(power_w) <= POWER_MAX_W))
        return true;
    bool leaps = power_w > SPIKE_FLOOR_W && power_w > credit->measured_w + SPIKE_RISE_W &&
                 credit_read(credit, now_ms).has_power;
    credit->doubts_spike = leaps && !credit->doubts_spike;
    return credit->doubts_spike;
}

void credit_put(Credit *credit, double power_w, Strokes strokes, int64_t now_ms)
{
    if (is_spike(credit, power_w, now_ms))
        return;
    if (credit->seen)
        settle(credit, now_ms);
    else
        *credit = (Credit){.seen = true, .run_began_ms = now_ms, .mean_w = greater(power_w, 0)};
    if (cranks_are_still(credit, strokes, power_w, now_ms) || power_w <= 0) {
        power_w = 0; /* back-pedalling reads negative */
        end_run(credit, now_ms);
    }
    double repaid_w = lesser(credit->debt_j * 1000 / interval_ms(credit), power_w * REPAID_SHARE);
    credit->packet_ms = now_ms;
    credit->measured_w = power_w;
    credit->credited_w = power_w - round(repaid_w);
}

void credit_renew(Credit *credit)
{
    credit->debt_j = 0;
    credit->gaps = credit->bridged_ms = 0;
}
