/* What a race is sent for what was ridden, from packets on simulated time. */
#include "client/devices/meter.h"
#include "common/base/maths.h"
#include "common/base/random.h"
#include "tests/support/hex.h"
#include "tests/support/unit.h"

#include <math.h>

enum { STEP_MS = 10, START_MS = 1000 };

/* How a meter behaves once the cranks stop. */
typedef enum { SENDS_ZEROS, REPEATS_WATTS, FALLS_SILENT } Habit;

typedef struct {
    Channel channel;
    Habit habit;
    int interval_ms, phase_ms;
    int sprint_ms, coast_ms; /* 600 W at 120 rpm, then nothing */
} Script;

static void take_hex(Meter *meter, Channel channel, const char *hex, int64_t now_ms)
{
    Buffer bytes = hex_bytes(hex);
    meter_take(meter, channel, bytes.data, bytes.size, now_ms);
    buffer_free(&bytes);
}

static void take_watts(Meter *meter, int power_w, int64_t now_ms)
{
    meter_take(meter, CHANNEL_BIKE_DATA, (uint8_t[]){0x41, 0, power_w & 0xFF, power_w >> 8}, 4,
               now_ms);
}

static void take_strokes(Meter *meter, Channel channel, int power_w, unsigned strokes,
                         int64_t stroke_ms, int64_t now_ms)
{
    Buffer packet = {0};
    if (channel == CHANNEL_ANT_POWER) {
        buffer_append(&packet, (uint8_t[]){0x10, strokes, 0xFF, power_w ? 120 : 0}, 4);
        write_u16(&packet, strokes * 600);
        write_u16(&packet, power_w);
    } else {
        write_u16(&packet, 0x20);
        write_u16(&packet, power_w);
        write_u16(&packet, strokes);
        write_u16(&packet, stroke_ms * 1024 / 1000);
    }
    meter_take(meter, channel, packet.data, packet.size, now_ms);
    buffer_free(&packet);
}

/* Credited work over ridden work, after 60 rounds. */
static double credited_share(Script script)
{
    Meter meter = meter_make(2105, 0);
    int round_ms = script.sprint_ms + script.coast_ms;
    unsigned strokes = 0;
    int64_t stroke_ms = 0;
    double credited_j = 0;
    for (int64_t ms = STEP_MS; ms <= 60 * round_ms + 5000; ms += STEP_MS) {
        int64_t into_ms = (ms - 1) % round_ms + 1;
        bool sprints = into_ms <= script.sprint_ms && ms <= 60 * round_ms;
        if (sprints && into_ms % 500 == 0) {
            strokes++;
            stroke_ms = ms;
        }
        bool sends =
            ms % script.interval_ms == script.phase_ms && (sprints || script.habit != FALLS_SILENT);
        int power_w = sprints || script.habit == REPEATS_WATTS ? 600 : 0;
        if (sends && script.channel == CHANNEL_BIKE_DATA)
            take_watts(&meter, power_w, START_MS + ms);
        else if (sends)
            take_strokes(&meter, script.channel, power_w, strokes, stroke_ms, START_MS + ms);
        credited_j += meter_read(&meter, START_MS + ms).power_w * STEP_MS / 1000;
    }
    return credited_j / (60 * 600.0 * script.sprint_ms / 1000);
}

static void two_seconds_of_sprint_in_five_are_credited_as_ridden(void **state)
{
    for (int interval_ms = 250; interval_ms <= 1000; interval_ms *= 2)
        for (int phase_ms = 0; phase_ms < interval_ms; phase_ms += 50) {
            Script script = {
                CHANNEL_CYCLING_POWER, REPEATS_WATTS, interval_ms, phase_ms, 2000, 3000};
            double sticky = credited_share(script);
            script.habit = SENDS_ZEROS;
            if (fabs(sticky - 1) > 0.02 || sticky > credited_share(script) + 0.02)
                fail_msg("%.3f of the work, %.3f with zeros, at %d ms + %d", sticky,
                         credited_share(script), interval_ms, phase_ms);
        }
}

static void no_rhythm_of_sprinting_and_coasting_earns_more_than_was_ridden(void **state)
{
    Random random = random_stream(4, 0);
    for (int round = 0; round < 300; round++) {
        static const Channel channels[] = {CHANNEL_CYCLING_POWER, CHANNEL_ANT_POWER,
                                           CHANNEL_BIKE_DATA};
        Script script = {.channel = channels[round % 3], .habit = random_below(&random, 3)};
        if (script.channel == CHANNEL_BIKE_DATA && script.habit == REPEATS_WATTS)
            script.habit = FALLS_SILENT; /* without strokes, repeated watts are simply watts */
        script.interval_ms =
            script.channel == CHANNEL_ANT_POWER ? 250 : 250 << random_below(&random, 3);
        script.phase_ms = STEP_MS * (int)random_below(&random, script.interval_ms / STEP_MS);
        script.sprint_ms = 1000 * (1 + (int)random_below(&random, 8));
        script.coast_ms = 1000 * (1 + (int)random_below(&random, 8));
        if (script.channel == CHANNEL_BIKE_DATA && script.habit == FALLS_SILENT &&
            script.interval_ms == 1000)
            script.coast_ms += 1000; /* nor can a coast that costs one packet be told from a loss */
        /* Silence cannot be told from a lost link, so it may draw on the allowance. */
        double allowed =
            script.habit == FALLS_SILENT ? CREDIT_ALLOWANCE_MS / 60.0 / script.sprint_ms : 0;
        double share = credited_share(script);
        if (share > 1.02 + allowed)
            fail_msg("%.3f of the work: channel %d, habit %d, every %d ms + %d, %d on and %d off",
                     share, script.channel, script.habit, script.interval_ms, script.phase_ms,
                     script.sprint_ms, script.coast_ms);
    }
}

static void steady_pedalling_loses_nothing_at_any_cadence(void **state)
{
    for (int rpm = 40; rpm <= 130; rpm += 3)
        for (int interval_ms = 250; interval_ms <= 1000; interval_ms *= 2) {
            Meter meter = meter_make(2105, 0);
            for (int64_t ms = START_MS; ms < 200000; ms += interval_ms) {
                unsigned strokes = (unsigned)(ms * rpm / 60000);
                take_strokes(&meter, CHANNEL_CYCLING_POWER, 250, 65500 + strokes,
                             strokes * 60000LL / rpm, ms);
                SensorReading reading = meter_read(&meter, ms + interval_ms - 1);
                if (ms > 20000 && (reading.power_w != 250 || fabs(reading.cadence_rpm - rpm) > 0.6))
                    fail_msg("%g W and %g rpm for %d rpm, every %d ms, at %d ms", reading.power_w,
                             reading.cadence_rpm, rpm, interval_ms, (int)ms);
            }
        }
}

/* Rides 20 s at 250 W and 4 Hz, then loses 2 s of packets. Returns the lowest watts meanwhile. */
static double lowest_through_a_gap(Meter *meter, int64_t *now_ms)
{
    double lowest_w = INFINITY;
    for (int ms = 0; ms < 23000; ms += STEP_MS, *now_ms += STEP_MS) {
        if (ms % 250 == 0 && (ms <= 20000 || ms > 22000))
            take_watts(meter, 250, *now_ms);
        if (ms > 19000)
            lowest_w = lesser(lowest_w, meter_read(meter, *now_ms).power_w);
    }
    return lowest_w;
}

static void gaps_of_two_seconds_are_bridged_until_the_allowance_is_spent(void **state)
{
    Meter meter = meter_make(2105, 0);
    int64_t now_ms = START_MS;
    int bridged = 0;
    while (bridged < 99 && lowest_through_a_gap(&meter, &now_ms) == 250)
        bridged++;
    assert_in_range(bridged, 5, 10);
    assert_int_equal(meter_history(&meter).gaps, bridged + 1);
    assert_near(meter_history(&meter).bridged_s, CREDIT_ALLOWANCE_MS / 1000.0, 0);
    meter_renew(&meter);
    assert_near(lowest_through_a_gap(&meter, &now_ms), 250, 0);
}

static void
silence_is_bridged_at_no_more_than_the_mean_and_is_zero_within_three_seconds(void **state)
{
    Meter meter = meter_make(2105, 0);
    for (int second = 1; second <= 30; second++)
        take_watts(&meter, second < 30 ? 200 : 900, second * 1000);
    assert_near(meter_read(&meter, 30500).power_w, 900, 0);
    assert_near(meter_read(&meter, 32500).power_w, 200, 0);
    assert_true(meter_read(&meter, 32500).bridged);
    assert_false(meter_read(&meter, 32950).has_power);
}

/* Four packets a second, but for one second in five. Returns the share credited, once the allowance
 * is spent. */
static double share_with_short_silences(bool is_held_up, int *bridged_ms)
{
    Meter meter = meter_make(2105, 0);
    double credited_j = 0;
    for (int ms = 0; ms < 200000; ms += 250) {
        for (int packet = 0; packet < (ms % 5000 >= 4000              ? 0
                                       : is_held_up && ms % 5000 == 0 ? 5
                                                                      : 1);
             packet++)
            take_watts(&meter, 200, START_MS + ms + packet);
        credited_j += ms < 100000 ? 0 : meter_read(&meter, START_MS + ms + 10).power_w / 4;
    }
    *bridged_ms = (int)(1000 * meter_history(&meter).bridged_s);
    return credited_j / (100 * 200);
}

static void a_short_silence_is_a_coast_unless_its_packets_come_late(void **state)
{
    int bridged_ms;
    assert_near(share_with_short_silences(false, &bridged_ms), 0.8, 0.016);
    assert_int_equal(bridged_ms, CREDIT_ALLOWANCE_MS);
    assert_near(share_with_short_silences(true, &bridged_ms), 1, 0);
    assert_int_equal(bridged_ms, 0);
}

static void coasting_is_zero_watts_and_not_a_lost_link(void **state)
{
    Meter meter = meter_make(2105, 0);
    take_watts(&meter, 250, 1000);
    take_watts(&meter, 0, 2000);
    SensorReading reading = meter_read(&meter, 2000);
    assert_true(reading.has_power && reading.power_w == 0 && !reading.bridged);
}

static void a_spike_is_dropped_and_a_sprint_is_not(void **state)
{
    const int sent_w[] = {166, 16499, 0, 166, 2400, 170, 1700, 1750, 400, 1300};
    const int read_w[] = {166, 166, 0, 166, 166, 170, 170, 1750, 400, 1300};
    Meter meter = meter_make(2105, 0);
    for (int i = 0; i < 10; i++) {
        take_watts(&meter, sent_w[i], START_MS + 250 * i);
        assert_near(meter_read(&meter, START_MS + 250 * i).power_w, read_w[i], 0);
    }
}

static void a_packet_without_power_leaves_the_power_alone(void **state)
{
    Meter meter = meter_make(2105, 1);
    take_hex(&meter, CHANNEL_BIKE_DATA, "4402aa052e00180046", 1000);
    take_hex(&meter, CHANNEL_BIKE_DATA, "0000aa05", 1500);
    SensorReading reading = meter_read(&meter, 1500);
    assert_near(reading.speed_kmh, 14.5, 1e-9);
    assert_true(reading.cadence_rpm == 23 && reading.power_w == 24 && reading.heart_rate_bpm == 70);
    assert_false(reading.estimated);
}

static void pages_lost_in_the_air_are_made_up_from_the_running_total(void **state)
{
    Meter meter = meter_make(2105, 0);
    take_hex(&meter, CHANNEL_ANT_POWER, "10ffff5a9cffc800", 1000);
    take_hex(&meter, CHANNEL_ANT_POWER, "1001ff5af4019001",
             2200); /* 600 W in two, over both wraps */
    assert_near(meter_read(&meter, 2200).power_w, 300, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_seconds_of_sprint_in_five_are_credited_as_ridden),
        cmocka_unit_test(no_rhythm_of_sprinting_and_coasting_earns_more_than_was_ridden),
        cmocka_unit_test(steady_pedalling_loses_nothing_at_any_cadence),
        cmocka_unit_test(gaps_of_two_seconds_are_bridged_until_the_allowance_is_spent),
        cmocka_unit_test(
            silence_is_bridged_at_no_more_than_the_mean_and_is_zero_within_three_seconds),
        cmocka_unit_test(a_short_silence_is_a_coast_unless_its_packets_come_late),
        cmocka_unit_test(coasting_is_zero_watts_and_not_a_lost_link),
        cmocka_unit_test(a_spike_is_dropped_and_a_sprint_is_not),
        cmocka_unit_test(a_packet_without_power_leaves_the_power_alone),
        cmocka_unit_test(pages_lost_in_the_air_are_made_up_from_the_running_total),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
