/* Reading is a pure function of the last packet and its age; the next packet settles the account
 * for the time between. */
#include "client/devices/credit.h"

#include "common/athlete/body.h"
#include "common/base/maths.h"

#include <math.h>

enum {
    USUAL_INTERVAL_MS = 1000,
    SLOWEST_INTERVAL_MS = 2250,
    JITTER_MS = 250,
    BRIEFEST_COAST_MS = 600, /* a silence that overruns by less is a lost packet or two */
    SPACING_PACKETS = 16,
    STEADY_MS = 4000, /* of pedalling, after which a rider gets the benefit of the doubt */
    FIRST_STROKE_MS = 2000,
    MEAN_MS = 10000,
    DEBT_LAPSES_MS = 30000,
    SPIKE_FLOOR_W = 1500,
    SPIKE_RISE_W = 1000,
};

#define REPAID_SHARE 0.5
#define LARGE_DEBT_S 3.0 /* of the present watts, above which all of them go to repay it */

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

/* A rider who keeps stopping gets no allowance for gaps. */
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

/* Watts that nothing vouches for come out of the allowance, or else become a debt. Returns how much
 * was allowed. */
static int draw_allowance(Credit *credit, int overdue_ms)
{
    int allowed_ms =
        is_steady(credit) ? clamp_int(CREDIT_ALLOWANCE_MS - credit->bridged_ms, 0, overdue_ms) : 0;
    credit->bridged_ms += allowed_ms;
    credit->debt_j += credit->measured_w * (overdue_ms - allowed_ms) / 1000;
    return allowed_ms;
}

/* Whether the counter has kept going since the last packet, however many were lost. */
static bool has_pedalled_on(const Credit *credit, Strokes strokes, int64_t now_ms)
{
    if (!strokes.counted || !credit->cranks.turning)
        return false;
    return strokes.count > 0 ? !strokes.has_paused
                             : (double)(now_ms - credit->cranks.last_ms) < credit->cranks.due_ms;
}

/* Settles a gap that no counter vouches for. Returns how much of it is left to the cranks' account:
 * all, if their clock has timed it. */
static double settle_gap(Credit *credit, Strokes strokes, double age_ms, int64_t now_ms)
{
    double held_ms = lesser(age_ms, bridged_until_ms(credit));
    bool is_timed = strokes.is_timed && credit->cranks.turning;
    int allowed_ms = is_timed ? 0 : draw_allowance(credit, (int)held_ms - interval_ms(credit));
    double left_ms = is_timed ? held_ms : interval_ms(credit);
    credit->gaps++;
    if (age_ms > CREDIT_SILENCE_MS + 2 * JITTER_MS || allowed_ms == 0)
        end_run(credit, now_ms);
    return left_ms;
}

/* For a device that counts nothing. Packets that were only held up come in a burst afterwards; a
 * silence that no burst explains may have been a coast. */
static void settle_short_silence(Credit *credit, double age_ms)
{
    double late_ms = age_ms - credit->spacing_ms;
    if (age_ms < credit->spacing_ms / 4) {
        credit->unexplained_ms += late_ms;
    } else {
        if (credit->unexplained_ms > BRIEFEST_COAST_MS) {
            draw_allowance(credit, (int)credit->unexplained_ms);
            credit->spacing_ms -= credit->unexplained_ms / credit->spacing_count;
        }
        credit->unexplained_ms = credit->measured_w > 0 ? late_ms : 0;
    }
    credit->spacing_count += credit->spacing_count < SPACING_PACKETS;
    credit->spacing_ms = greater(credit->spacing_ms + late_ms / credit->spacing_count, 1);
}

/* Accounts for the time since the last packet. */
static void settle(Credit *credit, Strokes strokes, int64_t now_ms)
{
    double age_ms = (double)(now_ms - credit->packet_ms);
    bool is_gap = age_ms > current_ms(credit) && credit->measured_w > 0;
    bool is_vouched_for = is_gap && has_pedalled_on(credit, strokes, now_ms);
    double held_ms = lesser(age_ms, is_vouched_for ? bridged_until_ms(credit) : current_ms(credit));
    credit->debt_j -= (credit->measured_w - credit->credited_w) * held_ms / 1000;
    credit->debt_j = greater(credit->debt_j, 0);
    double owed_ms = held_ms;
    if (is_vouched_for)
        credit->gaps += age_ms > held_ms;
    else if (is_gap)
        owed_ms = settle_gap(credit, strokes, age_ms, now_ms);
    else if (!strokes.counted && age_ms <= held_ms)
        settle_short_silence(credit, age_ms);
    if (credit->cranks.ever_turned && credit->measured_w > 0)
        credit->cranks.unearned_ms += owed_ms;
    if (age_ms > DEBT_LAPSES_MS || (credit->measured_w <= 0 && credit->mean_w < 1))
        credit->debt_j = 0;
    credit->mean_w = lerp(credit->measured_w, credit->mean_w, exp(-held_ms / MEAN_MS));
    if (age_ms > 0 && age_ms <= SLOWEST_INTERVAL_MS) {
        credit->intervals_ms[2] = credit->intervals_ms[1];
        credit->intervals_ms[1] = credit->intervals_ms[0];
        credit->intervals_ms[0] = (int)age_ms;
    }
}

static void charge_unearned(Credit *credit)
{
    double charged_ms = greater(credit->cranks.unearned_ms, 0);
    credit->debt_j += credit->cranks.held_w * charged_ms / 1000;
    credit->cranks.unearned_ms -= charged_ms;
}

/* Strokes that open a run were ridden before they could be credited, which leaves the account below
 * zero, and pays for the watts that are held after the run's last stroke. */
static void count_strokes(Credit *credit, Strokes strokes, double power_w, int64_t now_ms)
{
    double slack_ms = strokes.due_ms + interval_ms(credit);
    if (credit->cranks.ever_turned && (power_w > 0 || credit->measured_w > 0))
        credit->cranks.unearned_ms =
            greater(credit->cranks.unearned_ms - strokes.ridden_ms, -slack_ms);
    if (now_ms < credit->cranks.trusted_until_ms) /* watts that rose from zero were no repeats */
        credit->cranks.unearned_ms = lesser(credit->cranks.unearned_ms, 0);
    if (strokes.is_even) /* what is left is the lag of a packet, or an error in timing */
        credit->cranks.unearned_ms = lesser(credit->cranks.unearned_ms, interval_ms(credit));
    if (strokes.has_paused || credit->cranks.unearned_ms > slack_ms)
        charge_unearned(credit);
    credit->cranks.ever_turned = credit->cranks.turning = true;
    credit->cranks.last_ms = now_ms;
    credit->cranks.due_ms = strokes.due_ms;
    credit->cranks.trusted_until_ms = 0;
}

/* Strokes that were counted late are paid for by holding their watts a little longer. */
static bool has_run_out(const Credit *credit, int64_t now_ms)
{
    double still_ms = (double)(now_ms - credit->cranks.last_ms);
    bool is_owed = credit->cranks.unearned_ms <= -interval_ms(credit) && still_ms < FIRST_STROKE_MS;
    return still_ms > 0 && still_ms >= credit->cranks.due_ms && !is_owed;
}

/* Many meters repeat their last watts for seconds after the cranks stop. */
static bool cranks_are_still(Credit *credit, Strokes strokes, double power_w, int64_t now_ms)
{
    if (power_w > 0 && credit->reported_w <= 0) /* no repeat: the first stroke is under way */
        credit->cranks.trusted_until_ms =
            now_ms + (int64_t)greater(FIRST_STROKE_MS, credit->cranks.due_ms);
    credit->reported_w = power_w;
    if (credit->measured_w > 0)
        credit->cranks.held_w = credit->measured_w;
    if (!strokes.counted || power_w <= 0) /* it has owned up, so it was not repeating itself */
        credit->cranks.unearned_ms = 0;
    if (strokes.count > 0)
        count_strokes(credit, strokes, power_w, now_ms);
    if (credit->cranks.turning && (power_w <= 0 || has_run_out(credit, now_ms))) {
        charge_unearned(credit);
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
        settle(credit, strokes, now_ms);
    else
        *credit = (Credit){.seen = true,
                           .run_began_ms = now_ms,
                           .mean_w = greater(power_w, 0),
                           .spacing_ms = USUAL_INTERVAL_MS};
    if (cranks_are_still(credit, strokes, power_w, now_ms) || power_w <= 0) {
        power_w = 0; /* back-pedalling reads negative */
        end_run(credit, now_ms);
    }
    double share = credit->debt_j > LARGE_DEBT_S * power_w ? 1 : REPAID_SHARE;
    double repaid_w = lesser(credit->debt_j * 1000 / interval_ms(credit), power_w * share);
    credit->packet_ms = now_ms;
    credit->measured_w = power_w;
    credit->credited_w = greater(power_w - round(repaid_w), 0);
}

void credit_renew(Credit *credit)
{
    credit->debt_j = credit->unexplained_ms = 0;
    credit->gaps = credit->bridged_ms = 0;
}
