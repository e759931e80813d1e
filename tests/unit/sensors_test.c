/* Sources that need no trainer, and the merging of readings. */
#include "client/sensors/merge.h"
#include "client/sensors/source.h"
#include "client/sensors/stand_in.h"
#include "common/athlete/body.h"
#include "common/base/file.h"
#include "common/base/memory.h"
#include "tests/support/unit.h"

#define RECORDED_RACE "../shared/samples/routes/zwift-race-activity.fit"

static Sensors *open_one(const char *source, double ftp_w)
{
    Error err;
    Sensors *sensors = sensors_open(
        &(SensorsOptions){.sources = &source, .source_count = 1, .ftp_w = ftp_w}, &err);
    if (!sensors)
        fail_msg("%s", err.message);
    return sensors;
}

static void a_bad_source_is_told_what_is_wrong(void **state)
{
    static const char *const cases[][2] = {
        {"", "is not a source"},
        {"kickr", "keyboard, watts:N, file:RIDE.fit or dircon:HOST:PORT"},
        {"keyboard:1", "is not a source"},
        {"ble:AA:BB", "Bluetooth"},
        {"ant:12", "ANT+"},
        {"watts:", "needs a number"},
        {"watts:200W", "source \"watts:200W\""},
        {"watts:nan", "needs a number"},
        {"watts:-1", "0 to 2500"},
        {"watts:2501", "0 to 2500"},
        {"file:", "needs a file"},
        {"dircon:", "address"},
        {"dircon::80", "HOST:PORT"},
        {"dircon:localhost:0", "1 to 65535"},
        {"dircon:localhost:70000", "port"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Error err;
        assert_false(sensors_check_source(cases[i][0], &err));
        assert_mentions(err.message, cases[i][1]);
    }
    assert_true(sensors_check_source("file:not there yet.fit", NULL));
}

static void a_trainers_port_may_be_left_out(void **state)
{
    Source source;
    assert_true(source_parse("dircon:kickr.local", &source, NULL));
    assert_string_equal(source.host, "kickr.local");
    assert_int_equal(source.port, 36866);
    assert_true(source_parse("dircon:[::1]:99", &source, NULL));
    assert_string_equal(source.host, "::1");
    assert_int_equal(source.port, 99);
}

static void assert_refused(SensorsOptions options, const char *cause)
{
    Error err;
    assert_null(sensors_open(&options, &err));
    assert_mentions(err.message, cause);
}

static void opening_names_what_it_cannot_use(void **state)
{
    const char *sources[] = {"keyboard", "file:no/such.fit"};
    assert_refused((SensorsOptions){sources, 0}, "1 to 8 sources");
    assert_refused((SensorsOptions){sources, 2}, "no/such.fit");
    assert_refused((SensorsOptions){sources, 1, "no/such.log"}, "sensor log no/such.log");
    assert_refused((SensorsOptions){(const char *[]){"file:Makefile"}, 1}, "Makefile");
    /* The third keeps this from ever dialling. */
    const char *twice[] = {"dircon:localhost", "dircon:localhost:36866", "unknown"};
    assert_refused((SensorsOptions){twice, 3}, "given twice");
}

static void steady_watts_come_with_a_riders_cadence(void **state)
{
    Sensors *sensors = open_one("watts:200", 0);
    sensors_keyboard_sprint(sensors, true);
    for (int time_s = -10; time_s < 100; time_s++) {
        SensorReading reading = sensors_read(sensors, time_s);
        assert_near(reading.power_w, 200, 0);
        assert_between(reading.cadence_rpm, 87, 93);
        assert_false(reading.from_trainer || reading.has_heart_rate);
    }
    SensorsStatus status = sensors_status(sensors);
    assert_int_equal(status.state, SENSORS_LIVE);
    assert_false(status.needs_attention || status.has_keyboard);
    sensors_close(sensors);
}

static void the_keyboard_rides_sprints_and_coasts(void **state)
{
    Sensors *sensors = open_one("keyboard", 300);
    sensors_keyboard_adjust(sensors, 10);
    assert_near(sensors_read(sensors, 0).power_w, 240, 0);

    sensors_keyboard_sprint(sensors, true);
    assert_near(sensors_read(sensors, 0).power_w, 900, 0);
    assert_between(sensors_read(sensors, 0).cadence_rpm, 105, 120);
    assert_near(sensors_status(sensors).keyboard_w, 240, 0);
    sensors_keyboard_sprint(sensors, false);
    assert_near(sensors_read(sensors, 0).power_w, 240, 0);

    sensors_keyboard_adjust(sensors, -1000);
    assert_near(sensors_read(sensors, 0).power_w, 0, 0);
    assert_near(sensors_read(sensors, 0).cadence_rpm, 0, 0);
    sensors_keyboard_adjust(sensors, 1e6);
    assert_near(sensors_read(sensors, 0).power_w, POWER_MAX_W, 0);
    sensors_close(sensors);
}

static void a_replay_follows_race_time_and_repeats(void **state)
{
    ActivitySample samples[] = {{100, 80, ACTIVITY_ABSENT}, {200, 90, 140}, {16499, 91, 141}};
    Activity ride = {samples, COUNT_OF(samples)};
    assert_near(stand_in_replay(&ride, -30).power_w, 100, 0);
    assert_false(stand_in_replay(&ride, 0.99).has_heart_rate);
    assert_near(stand_in_replay(&ride, 1).power_w, 200, 0);
    assert_near(stand_in_replay(&ride, 2).power_w, 200, 0); /* the spike */
    assert_near(stand_in_replay(&ride, 2).cadence_rpm, 91, 0);
    assert_near(stand_in_replay(&ride, 3).power_w, 100, 0);
    assert_near(stand_in_replay(&ride, 3001.5).heart_rate_bpm, 140, 0);
}

static void a_recorded_race_lends_its_pulse_to_a_source_before_it(void **state)
{
    if (!file_exists(RECORDED_RACE))
        skip();
    Activity *ride = activity_load(RECORDED_RACE, NULL);
    Sensors *alone = open_one("file:" RECORDED_RACE, 0);
    Sensors *both = sensors_open(
        &(SensorsOptions){(const char *[]){"watts:123", "file:" RECORDED_RACE}, 2}, NULL);
    for (int time_s = 0; time_s < ride->count; time_s++)
        assert_near(sensors_read(alone, time_s).power_w, ride->samples[time_s].power_w, 0);
    assert_near(sensors_read(both, 600).power_w, 123, 0);
    assert_near(sensors_read(both, 600).heart_rate_bpm, ride->samples[600].heart_rate_bpm, 0);
    sensors_close(both);
    sensors_close(alone);
    activity_destroy(ride);
}

static void each_value_outlasts_a_missed_packet_but_not_three_seconds(void **state)
{
    Merge merge = {0};
    merge_put(&merge, QUANTITY_POWER, 250, 1000);
    merge_put(&merge, QUANTITY_CADENCE, 90, 3000);
    assert_near(merge_read(&merge, 3200).power_w, 250, 0);
    SensorReading reading = merge_read(&merge, 3900);
    assert_false(reading.has_power);
    assert_near(reading.power_w, 0, 0);
    assert_near(reading.cadence_rpm, 90, 0);
}

static void a_spike_neither_counts_nor_keeps_old_watts_alive(void **state)
{
    Merge merge = {0};
    merge_put(&merge, QUANTITY_POWER, 166, 0);
    merge_put(&merge, QUANTITY_POWER, POWER_MAX_W + 1, 2000);
    assert_near(merge_read(&merge, 2000).power_w, 166, 0);
    assert_false(merge_read(&merge, 3000).has_power);
    merge_put(&merge, QUANTITY_POWER, POWER_MAX_W, 4000);
    assert_near(merge_read(&merge, 4000).power_w, POWER_MAX_W, 0);
    merge_put(&merge, QUANTITY_POWER, -8, 5000);
    merge_put(&merge, QUANTITY_HEART_RATE, 0, 5000);
    assert_near(merge_read(&merge, 5000).power_w, 0, 0);
    assert_false(merge_read(&merge, 5000).has_heart_rate);
}

static void coasting_is_not_filled_in_by_another_source(void **state)
{
    SensorReading reading = {.has_power = true};
    merge_fill(&reading, &(SensorReading){300, 95, 150, true, true, true});
    assert_near(reading.power_w, 0, 0);
    assert_near(reading.cadence_rpm, 95, 0);
    assert_near(reading.heart_rate_bpm, 150, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bad_source_is_told_what_is_wrong),
        cmocka_unit_test(a_trainers_port_may_be_left_out),
        cmocka_unit_test(opening_names_what_it_cannot_use),
        cmocka_unit_test(steady_watts_come_with_a_riders_cadence),
        cmocka_unit_test(the_keyboard_rides_sprints_and_coasts),
        cmocka_unit_test(a_replay_follows_race_time_and_repeats),
        cmocka_unit_test(a_recorded_race_lends_its_pulse_to_a_source_before_it),
        cmocka_unit_test(each_value_outlasts_a_missed_packet_but_not_three_seconds),
        cmocka_unit_test(a_spike_neither_counts_nor_keeps_old_watts_alive),
        cmocka_unit_test(coasting_is_not_filled_in_by_another_source),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
