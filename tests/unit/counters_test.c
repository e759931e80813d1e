/* Every way in which a device counts, on simulated time: steady pedalling is credited in full, with
 * or without lost packets, and watts that are repeated through a coast earn nothing. */
#include "client/devices/meter.h"
#include "common/base/maths.h"
#include "common/base/memory.h"
#include "common/base/random.h"
#include "tests/support/hex.h"
#include "tests/support/unit.h"

#include <math.h>

enum { STEP_MS = 10, START_MS = 1000, POWER_W = 200, OFFSET_HZ = 437, SLOPE_HZ_PER_NM = 21 };

typedef enum { BLUETOOTH, PLAIN, CRANK_TORQUE, FREQUENCY, TRAINER, TACX } Format;

typedef struct {
    Format format;
    int interval_ms; /* between packets */
    double slowness; /* strokes for each count; or 0, and: */
    int timer_ms;    /* between counts; or 0 for a count in every page with power */
    bool hides_cadence;
    const char *turn; /* of pages, with P for power; NULL for nothing but those */
} DeviceKind;

typedef struct {
    double rpm, loss;
    int duration_ms, pedal_ms, coast_ms; /* the last two take turns, after `warm_up_ms` */
    int warm_up_ms;
    int delay_ms; /* the most by which the link holds a packet up */
    bool wanders; /* in cadence, by a quarter either way and from stroke to stroke */
    bool owns_up; /* the device sends 0 W in a coast */
    uint64_t seed;
} TestEffort;

/* Its sums start anywhere, so that each wraps in some ride. */
typedef struct {
    DeviceKind kind;
    double rpm, part; /* of the next count */
    unsigned count, pages;
    uint8_t power_w;
    double clock_s, stamp_s, total_w, torque;
} TestDevice;

#define WITH_MAKERS_PAGES "..PP..PP..PP..PP..PP..PP..PP..PP...."

static const DeviceKind kinds[] = {
    {BLUETOOTH, 250, 1},
    {BLUETOOTH, 1000, 1},
    {BLUETOOTH, 100, 2.5},
    {BLUETOOTH, 250, 2.5},
    {BLUETOOTH, 250, 1.3},
    {BLUETOOTH, 500, 2},
    {BLUETOOTH, 1000, 1.6},
    {BLUETOOTH, 1000, 3},
    {BLUETOOTH, 250, .timer_ms = 1000},
    {BLUETOOTH, 250, .timer_ms = 3000},
    {BLUETOOTH, 250},
    {PLAIN, 250, 1},
    {PLAIN, 250, 1, .turn = "PPPP.", .hides_cadence = true},
    {PLAIN, 250, 2.5},
    {PLAIN, 250, .timer_ms = 1000},
    {PLAIN, 250, .timer_ms = 2000},
    {PLAIN, 250},
    {CRANK_TORQUE, 250, 1, .turn = "PPPP."},
    {CRANK_TORQUE, 250, 2.5},
    {CRANK_TORQUE, 250, .timer_ms = 1000},
    {FREQUENCY, 250, 1},
    {FREQUENCY, 1000, 1},
    {TRAINER, 250, .turn = "..PP", .hides_cadence = true},
    {TRAINER, 250, .turn = "..PP"},
    {TRAINER, 250, .turn = ".P"},
    {TRAINER, 250, .turn = "...P", .hides_cadence = true},
    {TRAINER, 250, .turn = WITH_MAKERS_PAGES, .hides_cadence = true},
    {TRAINER, 250, .timer_ms = 250, .turn = "..PP"},
    {TRAINER, 250, .timer_ms = 1000, .turn = "..PP", .hides_cadence = true},
    {TRAINER, 250, 1, .turn = "..PP"},
    {TACX, 250, .turn = "..PP", .hides_cadence = true},
    {TACX, 500, .turn = ".P"},
};

/* A device that counts strokes has a true clock. Any other makes its times up from the cadence. */
static void count(TestDevice *device)
{
    double stroke_s = 60 / device->rpm, torque_nm = POWER_W * stroke_s / (2 * PI);
    double stamp_s = device->kind.slowness == 1 ? device->clock_s - device->part * stroke_s
                                                : device->stamp_s + stroke_s;
    device->torque +=
        device->kind.format == CRANK_TORQUE
            ? 32 * torque_nm
            : (OFFSET_HZ + SLOPE_HZ_PER_NM * torque_nm * stroke_s / (stamp_s - device->stamp_s)) *
                  (stamp_s - device->stamp_s);
    device->stamp_s = stamp_s;
    device->total_w += POWER_W;
    device->count++;
}

static void pedal(TestDevice *device)
{
    const DeviceKind *kind = &device->kind;
    device->part += kind->slowness > 0 ? STEP_MS * device->rpm / 60000 / kind->slowness
                    : kind->timer_ms   ? (double)STEP_MS / kind->timer_ms
                                       : 0;
    if (device->part >= 1) {
        device->part -= 1;
        count(device);
    }
}

static void write_wrapped(Buffer *packet, double value, bool high_first)
{
    uint16_t wrapped = (uint16_t)llround(value);
    write_u16(packet, high_first ? (uint16_t)(wrapped << 8 | wrapped >> 8) : wrapped);
}

static void write_power(Buffer *packet, const TestDevice *device)
{
    Format format = device->kind.format;
    uint8_t events = device->count, rpm = device->kind.hides_cadence ? 0xFF : lround(device->rpm);
    if (format == BLUETOOTH) {
        write_u16(packet, 0x20);
        write_u16(packet, device->power_w);
        write_u16(packet, device->count);
        write_wrapped(packet, device->stamp_s * 1024, false);
    } else if (format == PLAIN) {
        buffer_append(packet, (uint8_t[]){0x10, events, 0xFF, rpm}, 4);
        write_wrapped(packet, device->total_w, false);
        write_u16(packet, device->power_w);
    } else if (format == CRANK_TORQUE) {
        buffer_append(packet, (uint8_t[]){0x12, events, events, rpm}, 4);
        write_wrapped(packet, device->stamp_s * 2048, false);
        write_wrapped(packet, device->torque, false);
    } else if (format == FREQUENCY) {
        buffer_append(packet, (uint8_t[]){0x20, events, 0, 10 * SLOPE_HZ_PER_NM}, 4);
        write_wrapped(packet, device->stamp_s * 2000, true);
        write_wrapped(packet, device->torque, true);
    } else {
        buffer_append(packet, (uint8_t[]){0x19, events, rpm}, 3);
        write_wrapped(packet, device->total_w, false);
        buffer_append(packet, (uint8_t[]){device->power_w, 0, 0x30}, 3);
    }
}

static void send(TestDevice *device, bool pedals, Meter *meter, int64_t now_ms)
{
    static const Channel channels[] = {CHANNEL_CYCLING_POWER, CHANNEL_ANT_POWER,
                                       CHANNEL_ANT_POWER,     CHANNEL_ANT_POWER,
                                       CHANNEL_ANT_TRAINER,   CHANNEL_TACX_DATA};
    const DeviceKind *kind = &device->kind;
    Buffer packet = {0};
    if (kind->turn && kind->turn[device->pages++ % strlen(kind->turn)] != 'P') {
        buffer_append(&packet, (uint8_t[]){0x50, 0xFF, 0xFF, 1, 1, 0, 1, 0}, ANT_PAGE_SIZE);
    } else {
        if (pedals && kind->slowness == 0 && !kind->timer_ms)
            count(device);
        write_power(&packet, device);
    }
    uint8_t framed[ANT_FRAME_MAX];
    AntFrame frame = ant_frame_of_page(5, packet.data);
    if (meter && kind->format == TACX)
        meter_take(meter, CHANNEL_TACX_DATA, framed, ant_frame_encode(&frame, framed), now_ms);
    else if (meter)
        meter_take(meter, channels[kind->format], packet.data, packet.size, now_ms);
    buffer_free(&packet);
}

static void take_offset(Meter *meter, int offset_hz, int64_t now_ms)
{
    uint8_t page[] = {0x01, 0x10, 0x01, 0xFF, 0xFF, 0xFF, offset_hz >> 8, offset_hz & 0xFF};
    meter_take(meter, CHANNEL_ANT_POWER, page, sizeof page, now_ms);
}

/* Credited work over ridden work, from the first watts on. */
static double credited_share(DeviceKind kind, TestEffort effort)
{
    Random random = random_stream(effort.seed, 0);
    Meter meter = meter_make(2105, 0);
    TestDevice device = {
        .kind = kind, .rpm = effort.rpm, .count = 65536 - random_below(&random, 40)};
    device.part = random_below(&random, 100) / 100.0;
    device.clock_s = random_below(&random, 64);
    device.stamp_s = device.clock_s - device.part * 60 / device.rpm;
    device.total_w = device.torque = random_below(&random, 65536);
    device.pages = random_below(&random, 4);
    if (kind.format == FREQUENCY)
        take_offset(&meter, OFFSET_HZ, START_MS);
    int64_t arrived_ms = 0;
    double credited_j = 0, ridden_j = 0;
    for (int ms = 0; ms < effort.duration_ms; ms += STEP_MS) {
        bool pedals =
            !effort.coast_ms || ms < effort.warm_up_ms ||
            (ms - effort.warm_up_ms) % (effort.pedal_ms + effort.coast_ms) < effort.pedal_ms;
        device.clock_s += STEP_MS / 1000.0;
        if (effort.wanders && ms % 500 == 0)
            device.rpm =
                effort.rpm * (0.97 + sin(ms / 5000.0) / 4 + random_below(&random, 60) / 1000.0);
        device.power_w = pedals || !effort.owns_up ? POWER_W : 0;
        if (pedals)
            pedal(&device);
        if (ms % kind.interval_ms == 0) {
            int64_t due_ms = START_MS + ms + random_below(&random, STEP_MS + effort.delay_ms);
            arrived_ms = due_ms > arrived_ms ? due_ms : arrived_ms;
            bool is_lost = random_below(&random, 1000) < effort.loss * 1000;
            send(&device, pedals, is_lost ? NULL : &meter, arrived_ms);
        }
        credited_j += meter_read(&meter, (int64_t)greater(START_MS + ms, arrived_ms)).power_w;
        ridden_j += pedals && credited_j > 0 ? POWER_W : 0;
    }
    return ridden_j > 0 ? credited_j / ridden_j : 0;
}

/* Each kind at cadences from 45 to 120 rpm. */
static void expect_shares(TestEffort effort, bool (*applies)(DeviceKind), double least, double most)
{
    for (size_t index = 0; index < COUNT_OF(kinds); index++)
        for (int rpm = 45; rpm <= 120 && (!applies || applies(kinds[index])); rpm += 25) {
            effort.rpm = rpm;
            effort.seed++;
            double share = credited_share(kinds[index], effort);
            if (share < least || share > most)
                fail_msg("%.3f of the work: kind %zu at %d rpm, %d ms on and %d off", share, index,
                         rpm, effort.pedal_ms, effort.coast_ms);
        }
}

static bool has_true_clock(DeviceKind kind)
{
    return kind.slowness == 1 && (kind.format == BLUETOOTH || kind.format == CRANK_TORQUE);
}

static bool sends_power_often(DeviceKind kind)
{
    return kind.interval_ms <= 250 && (!kind.turn || strstr(kind.turn, "PP") || !kind.turn[2]);
}

static void steady_pedalling_is_credited_in_full(void **state)
{
    expect_shares((TestEffort){.duration_ms = 60000}, NULL, 0.995, 1.005);
}

/* For far longer than the allowance for gaps would last. */
static void a_tenth_of_the_packets_may_be_lost(void **state)
{
    expect_shares((TestEffort){.loss = 0.1, .duration_ms = 300000, .delay_ms = 60}, NULL, 0.98,
                  1.005);
}

static void a_cadence_that_wanders_costs_a_power_meter_nothing(void **state)
{
    expect_shares((TestEffort){.loss = 0.1, .duration_ms = 300000, .wanders = true}, has_true_clock,
                  0.98, 1.005);
}

static void watts_that_are_repeated_through_a_coast_earn_nothing(void **state)
{
    for (int coast_ms = 3000; coast_ms <= 7000; coast_ms += 4000) {
        TestEffort effort = {
            .duration_ms = 200000, .warm_up_ms = 60000, .pedal_ms = 8000, .coast_ms = coast_ms};
        expect_shares(effort, sends_power_often, 0.85, 1.02);
    }
}

static void short_sprints_do_not_blur_a_pace_that_is_known(void **state)
{
    TestEffort effort = {
        .duration_ms = 200000, .warm_up_ms = 60000, .pedal_ms = 2000, .coast_ms = 3000};
    expect_shares(effort, sends_power_often, 0.75, 1.02);
}

static void a_true_clock_needs_no_warm_up_to_show_a_coast(void **state)
{
    expect_shares((TestEffort){.duration_ms = 300000, .pedal_ms = 2000, .coast_ms = 3000},
                  has_true_clock, 0.9, 1.02);
}

static bool counts_pages(DeviceKind kind)
{
    return kind.slowness == 0 && !kind.timer_ms && kind.turn && strcmp(kind.turn, "..PP") == 0;
}

static void nor_does_a_trainer_that_counts_its_pages(void **state)
{
    for (uint64_t seed = 0; seed < 100; seed += 25)
        expect_shares(
            (TestEffort){.duration_ms = 200000, .pedal_ms = 2000, .coast_ms = 3000, .seed = seed},
            counts_pages, 0.75, 1.02);
}

static void a_meter_that_has_counted_strokes_is_never_taken_for_a_slow_bridge(void **state)
{
    TestEffort effort = {120, .duration_ms = 200000, .warm_up_ms = 15000, .pedal_ms = 500,
                         .coast_ms = 1500};
    assert_true(credited_share((DeviceKind){PLAIN, 250, 1}, effort) < 1.02);
}

static void a_few_strokes_are_enough_to_show_up_rests_between_counts(void **state)
{
    for (uint64_t seed = 0; seed < 8; seed++) {
        TestEffort effort = {120,
                             .duration_ms = 200000,
                             .warm_up_ms = 2500,
                             .pedal_ms = 500,
                             .coast_ms = 1500,
                             .seed = seed};
        assert_true(credited_share((DeviceKind){PLAIN, 250, 1}, effort) < 1.05);
    }
}

static bool states_its_watts(DeviceKind kind)
{
    return kind.format != CRANK_TORQUE && kind.format != FREQUENCY && kind.interval_ms <= 250 &&
           !kind.turn;
}

static void stop_and_go_costs_nothing_on_a_device_that_owns_up(void **state)
{
    for (int coast_ms = 1000; coast_ms <= 6000; coast_ms += 5000) {
        TestEffort effort = {
            .duration_ms = 120000, .pedal_ms = 2000, .coast_ms = coast_ms, .owns_up = true};
        expect_shares(effort, states_its_watts, 0.95, 1.02);
    }
}

static void a_lone_count_with_no_cadence_is_worth_a_stroke(void **state)
{
    TestEffort effort = {60, .duration_ms = 120000, .pedal_ms = 1000, .coast_ms = 3000};
    assert_near(credited_share((DeviceKind){PLAIN, 250, 1, .hides_cadence = true}, effort), 1, 0.1);
}

static SensorReading take_page(Meter *meter, const char *hex, int64_t now_ms)
{
    Buffer bytes = hex_bytes(hex);
    meter_take(meter, CHANNEL_ANT_POWER, bytes.data, bytes.size, now_ms);
    buffer_free(&bytes);
    return meter_read(meter, now_ms);
}

/* Each stroke below is 687 ticks in 0.667 s, at 25 Hz/Nm: 200 W over an offset of 500 Hz. */
static void torque_frequency_gives_no_watts_until_its_offset_is_known(void **state)
{
    Meter meter = meter_make(2105, 0);
    take_page(&meter, "200000fa00000000", 1000);
    SensorReading reading = take_page(&meter, "200100fa053502af", 1750);
    assert_false(reading.has_power);
    assert_near(reading.cadence_rpm, 90, 0.1);
    assert_true(meter_history(&meter).lacks_offset);
    take_offset(&meter, 500, 2000);
    assert_near(take_page(&meter, "200200fa0a6b055e", 2500).power_w, 200, 0.5);
    assert_false(meter_history(&meter).lacks_offset);
}

static void an_offset_outlasts_a_reconnection_and_a_foot_on_the_pedal(void **state)
{
    Meter meter = meter_make(2105, 0);
    take_offset(&meter, 500, 1000);
    take_page(&meter, "200000fa00000000", 1250);
    take_page(&meter, "200100fa053502af", 1750);
    meter_forget_counts(&meter);
    take_offset(&meter, 380, 2000);
    take_offset(&meter, 420, 2250);
    take_page(&meter, "20ff00fafd00ff00", 2250);
    assert_near(take_page(&meter, "200000fa023501af", 2500).power_w, 200, 0.5); /* all wrap */
    take_offset(&meter, 552, 2750);
    take_offset(&meter, 554, 3000);
    assert_near(take_page(&meter, "200100fa076a045e", 3200).power_w, 180, 0.5);
}

static void the_last_rides_offset_serves_until_a_clean_rest(void **state)
{
    Meter meter = meter_make(2105, 0);
    uint8_t page[ANT_PAGE_SIZE];
    ant_encode_kept_offset(500, page);
    meter_take(&meter, CHANNEL_ANT_POWER, page, sizeof page, 500);
    take_offset(&meter, 380, 750); /* clipping in */
    take_offset(&meter, 420, 1000);
    take_page(&meter, "200000fa00000000", 1250);
    assert_near(take_page(&meter, "200100fa053502af", 1750).power_w, 200, 0.5);
    take_offset(&meter, 510, 2000);
    assert_near(meter_history(&meter).offset_hz, 510, 0);
}

static void sums_that_wrapped_in_a_long_rest_give_no_spike(void **state)
{
    Meter meter = meter_make(2105, 0);
    take_offset(&meter, 500, 1000);
    take_page(&meter, "200000fa00000000", 1250);
    for (int64_t ms = 1750; ms < 35000; ms += 250)
        take_page(&meter, "200100fa053502af", ms);
    assert_near(take_page(&meter, "200200fa0a6b0b00", 35250).power_w, 0, 0);
}

static void a_running_total_that_does_not_add_up_is_not_believed(void **state)
{
    Meter meter = meter_make(2105, 0);
    take_page(&meter, "1001ff5a0000c800", 1000);
    take_page(&meter, "1002ff5a5802c800", 1700);
    assert_near(take_page(&meter, "1004ff5a0807c800", 3000).power_w, 200, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steady_pedalling_is_credited_in_full),
        cmocka_unit_test(a_tenth_of_the_packets_may_be_lost),
        cmocka_unit_test(a_cadence_that_wanders_costs_a_power_meter_nothing),
        cmocka_unit_test(watts_that_are_repeated_through_a_coast_earn_nothing),
        cmocka_unit_test(short_sprints_do_not_blur_a_pace_that_is_known),
        cmocka_unit_test(a_true_clock_needs_no_warm_up_to_show_a_coast),
        cmocka_unit_test(nor_does_a_trainer_that_counts_its_pages),
        cmocka_unit_test(a_meter_that_has_counted_strokes_is_never_taken_for_a_slow_bridge),
        cmocka_unit_test(torque_frequency_gives_no_watts_until_its_offset_is_known),
        cmocka_unit_test(an_offset_outlasts_a_reconnection_and_a_foot_on_the_pedal),
        cmocka_unit_test(a_few_strokes_are_enough_to_show_up_rests_between_counts),
        cmocka_unit_test(stop_and_go_costs_nothing_on_a_device_that_owns_up),
        cmocka_unit_test(a_lone_count_with_no_cadence_is_worth_a_stroke),
        cmocka_unit_test(the_last_rides_offset_serves_until_a_clean_rest),
        cmocka_unit_test(sums_that_wrapped_in_a_long_rest_give_no_spike),
        cmocka_unit_test(a_running_total_that_does_not_add_up_is_not_believed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
