/* A meter that sends torque pages sends plain ones too, with a counter of their own. Torque wins,
 * since it is timed and its sums make up for every lost page. */
#include "client/protocols/ant_power.h"

#include "common/base/maths.h"

#include <stdlib.h>

enum {
    TORQUE_LAPSES_MS = 2000,
    TOTAL_LAPSES_MS = 2900,
    SLOWEST_RPM = 30,
    CRANK_MAX_RPM = 250,
    WHEEL_MAX_RPM = 1000,
};

static AntEffort take_plain(AntPowerMeter *meter, AntPower page, int64_t now_ms)
{
    const AntPower *last = &meter->plain.last;
    int count = last->page ? (uint8_t)(page.events - last->events) : 0;
    uint16_t total_w = page.accumulated_w - last->accumulated_w;
    if (count == 1)
        meter->plain.has_false_total = abs(total_w - page.power_w) > 1;
    /* The running total covers events whose pages were lost in the air. */
    bool missed_some = count > 1 && total_w > 0 && !meter->plain.has_false_total &&
                       now_ms - meter->plain.counted_ms < TOTAL_LAPSES_MS;
    if (count > 0 || !last->page)
        meter->plain.counted_ms = now_ms;
    meter->plain.last = page;

    CounterReport report = {.count = count, .has_power = true, .power_w = page.power_w};
    if (page.cadence_rpm > 0)
        report.stated_ms = 60000.0 / greater(page.cadence_rpm, SLOWEST_RPM);
    return (AntEffort){
        .has_power = !meter->torque.given_ms || now_ms - meter->torque.given_ms > TORQUE_LAPSES_MS,
        .power_w = missed_some ? (double)total_w / count : page.power_w,
        .cadence_rpm = page.cadence_rpm,
        .strokes = rhythm_take(&meter->plain.rhythm, report, now_ms),
    };
}

/* The mean of a stroke that ends a coast is spread over the coast too, which earns nothing. */
static double pedalling_w(double mean_w, CounterReport report, Strokes strokes, double before_w)
{
    if (!strokes.has_paused || !strokes.is_timed || strokes.ridden_ms <= 0)
        return mean_w;
    return greater(mean_w,
                   lesser(mean_w * report.count * report.stated_ms / strokes.ridden_ms, before_w));
}

static AntEffort take_torque(AntPowerMeter *meter, AntPower page, int64_t now_ms)
{
    bool is_frequency = page.page == ANT_PAGE_TORQUE_FREQUENCY;
    TurnsKind kind = {UINT8_MAX, is_frequency ? ANT_FREQUENCY_CLOCK_HZ : ANT_TORQUE_CLOCK_HZ,
                      page.page == ANT_PAGE_WHEEL_TORQUE ? WHEEL_MAX_RPM : CRANK_MAX_RPM};
    AntPower last = meter->torque.last;
    Turns *turns = &meter->torque.turns;
    if (last.page != page.page)
        *turns = (Turns){0};
    bool has_moved = last.page == page.page && last.events != page.events;
    CounterReport report =
        rhythm_report_of_turns(turns, kind, (TurnCount){true, page.events, page.period}, now_ms);
    Strokes strokes = rhythm_take(&meter->torque.rhythm, report, now_ms);
    meter->torque.last = page;
    if (has_moved) {
        zero_offset_end_rest(&meter->offset);
        double offset_hz = zero_offset_hz(&meter->offset);
        meter->lacks_offset = is_frequency && offset_hz <= 0;
        /* Sums that have wrapped in a long rest, or have restarted, give no watts. */
        double mean_w = !report.is_timed ? 0
                        : is_frequency   ? ant_frequency_power_w(&last, &page, offset_hz)
                                         : ant_torque_power_w(&last, &page);
        meter->torque.power_w = pedalling_w(mean_w, report, strokes, meter->torque.power_w);
    }
    AntEffort effort = {
        .has_power = (has_moved || meter->torque.given_ms) && !meter->lacks_offset,
        .power_w = meter->torque.power_w,
        .cadence_rpm = is_frequency && turns->has_rate ? turns->rpm : page.cadence_rpm,
        .strokes = strokes,
    };
    if (effort.has_power)
        meter->torque.given_ms = now_ms;
    return effort;
}

AntEffort ant_power_take(AntPowerMeter *meter, AntPower page, int64_t now_ms)
{
    bool is_plain = page.page == ANT_PAGE_POWER, is_torque = page.page && !is_plain;
    if (!is_plain)
        rhythm_excuse(&meter->plain.rhythm, now_ms);
    if (!is_torque)
        rhythm_excuse(&meter->torque.rhythm, now_ms);
    return is_plain    ? take_plain(meter, page, now_ms)
           : is_torque ? take_torque(meter, page, now_ms)
                       : (AntEffort){.cadence_rpm = -1};
}

AntEffort ant_power_take_offset(AntPowerMeter *meter, int offset_hz, int64_t now_ms)
{
    zero_offset_put(&meter->offset, offset_hz);
    if (meter->lacks_offset && zero_offset_hz(&meter->offset) > 0) {
        meter->lacks_offset = false;
        meter->torque.power_w = 0;
        meter->torque.given_ms = now_ms;
    }
    return ant_power_take(meter, meter->torque.last, now_ms);
}

void ant_power_forget_counts(AntPowerMeter *meter)
{
    meter->plain.last = meter->torque.last = (AntPower){0};
    meter->torque.given_ms = 0;
    rhythm_restart(&meter->plain.rhythm);
    rhythm_restart(&meter->torque.rhythm);
}
