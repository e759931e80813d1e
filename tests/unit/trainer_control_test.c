/* What a trainer is told, and the conversation with its control point, on simulated time. */
#include "client/devices/control.h"
#include "client/devices/erg.h"
#include "client/protocols/fec.h"
#include "client/protocols/feel.h"
#include "client/protocols/wahoo.h"
#include "tests/support/unit.h"

static TrainerCommand expect(Control *control, int64_t now_ms, FtmsOp op)
{
    TrainerCommand command = {0};
    assert_true(control_next(control, now_ms, &command));
    assert_int_equal(command.bytes[0], op);
    return command;
}

static void expect_nothing(Control *control, int64_t now_ms)
{
    TrainerCommand command;
    assert_false(control_next(control, now_ms, &command));
}

static void answer(Control *control, int64_t now_ms, FtmsOp op, CommandResult result)
{
    expect(control, now_ms, op);
    control_take_reply(control, op, result, now_ms);
}

static void grant(Control *control, int64_t now_ms)
{
    answer(control, now_ms, FTMS_REQUEST_CONTROL, COMMAND_DONE);
    answer(control, now_ms, FTMS_START, COMMAND_DONE);
}

static void accept_grade(Control *control, int64_t now_ms, int grade_pct)
{
    TrainerCommand command = expect(control, now_ms, FTMS_SIMULATE);
    assert_int_equal((int16_t)(command.bytes[3] | command.bytes[4] << 8), grade_pct * 100);
    control_take_reply(control, FTMS_SIMULATE, COMMAND_DONE, now_ms);
}

static Control ftms_control(void)
{
    Control control = {0};
    control_restart(&control, PROTOCOL_FTMS);
    return control;
}

static Control climbing(int grade_pct)
{
    Control control = ftms_control();
    control_set_demand(&control, (Demand){.road.grade = grade_pct / 100.0});
    grant(&control, 0);
    accept_grade(&control, 0, grade_pct);
    return control;
}

static void one_command_is_in_flight_until_its_own_reply(void **state)
{
    Control control = ftms_control();
    expect(&control, 0, FTMS_REQUEST_CONTROL);
    control_take_reply(&control, FTMS_SIMULATE, COMMAND_DONE, 10);
    expect_nothing(&control, 1100);
    control_take_reply(&control, FTMS_REQUEST_CONTROL, COMMAND_DONE, 1100);
    expect(&control, 1100, FTMS_START);
}

static void only_the_newest_road_is_sent_twice_a_second(void **state)
{
    Control control = climbing(3);
    control_set_demand(&control, (Demand){.road.grade = 0.04});
    expect_nothing(&control, 499);
    control_set_demand(&control, (Demand){.road.grade = -0.05});
    accept_grade(&control, 500, -5);
    control_set_demand(&control, (Demand){.road.grade = -0.05001});
    expect_nothing(&control, 60000);
}

static void a_trainer_that_skips_the_formalities_still_gets_its_slope(void **state)
{
    Control control = ftms_control();
    expect(&control, 0, FTMS_REQUEST_CONTROL);
    answer(&control, CONTROL_REPLY_TIMEOUT_MS, FTMS_START, COMMAND_FAILED);
    accept_grade(&control, CONTROL_REPLY_TIMEOUT_MS, 0);
    assert_int_equal(control.trouble, CONTROL_FINE);
}

static void refused_control_is_asked_for_again_patiently(void **state)
{
    Control control = ftms_control();
    answer(&control, 0, FTMS_REQUEST_CONTROL, COMMAND_NOT_PERMITTED);
    assert_int_equal(control.trouble, CONTROL_DENIED);
    expect_nothing(&control, CONTROL_RETRY_MS - 1);
    grant(&control, CONTROL_RETRY_MS);
    accept_grade(&control, CONTROL_RETRY_MS, 0);
    assert_int_equal(control.trouble, CONTROL_FINE);
}

static void the_slope_is_restored_however_control_was_lost(void **state)
{
    Control control = climbing(7);
    control_revoked(&control);
    grant(&control, 1000);
    accept_grade(&control, 1000, 7);

    control_restart(&control, PROTOCOL_FTMS);
    grant(&control, 2000);
    accept_grade(&control, 2000, 7);

    control_set_demand(&control, (Demand){.road.grade = 0.08});
    answer(&control, 3000, FTMS_SIMULATE, COMMAND_NOT_PERMITTED);
    grant(&control, 3500);
    accept_grade(&control, 3500, 8);
}

static void control_lost_with_a_command_in_flight_is_not_forgotten(void **state)
{
    Control control = ftms_control();
    answer(&control, 0, FTMS_REQUEST_CONTROL, COMMAND_DONE);
    expect(&control, 0, FTMS_START);
    control_revoked(&control);
    control_take_reply(&control, FTMS_START, COMMAND_DONE, 0);
    grant(&control, 0);
    expect(&control, 0, FTMS_SIMULATE);
    control_revoked(&control);
    control_take_reply(&control, FTMS_SIMULATE, COMMAND_DONE, 0);
    grant(&control, 1000);
    accept_grade(&control, 1000, 0);
}

static void one_failed_slope_is_repeated_and_two_are_reported(void **state)
{
    Control control = climbing(1);
    control_set_demand(&control, (Demand){.road.grade = 0.02});
    expect(&control, 1000, FTMS_SIMULATE);
    expect(&control, 1000 + CONTROL_REPLY_TIMEOUT_MS, FTMS_SIMULATE);
    assert_int_equal(control.trouble, CONTROL_FINE);
    control_written(&control, false, 3000);
    assert_int_equal(control.trouble, CONTROL_FAILING);
    answer(&control, 5000, FTMS_SIMULATE, COMMAND_UNSUPPORTED);
    answer(&control, 5500, FTMS_RESISTANCE_LEVEL, COMMAND_UNSUPPORTED);
    assert_int_equal(control.trouble, CONTROL_UNSUPPORTED);
    answer(&control, 7500, FTMS_RESISTANCE_LEVEL, COMMAND_DONE);
    assert_int_equal(control.trouble, CONTROL_FINE);
}

static void a_mute_trainer_is_sent_a_road_after_every_timeout(void **state)
{
    Control control = ftms_control();
    grant(&control, 0);
    for (int i = 0; i < 5; i++)
        expect(&control, i * CONTROL_REPLY_TIMEOUT_MS, FTMS_SIMULATE);
    assert_int_equal(control.trouble, CONTROL_FAILING);
}

static void leaving_flattens_even_behind_a_slope_in_flight(void **state)
{
    Control control = climbing(0);
    control_set_demand(&control, (Demand){.road.grade = 0.09});
    expect(&control, 1000, FTMS_SIMULATE);
    control_leave(&control);
    control_set_demand(&control, (Demand){.road.grade = 0.1});
    assert_false(control_has_left(&control));
    control_take_reply(&control, FTMS_SIMULATE, COMMAND_DONE, 1001);
    assert_false(control_has_left(&control));
    accept_grade(&control, 1001, 0);
    assert_true(control_has_left(&control));
}

static void leaving_does_not_argue_with_another_app(void **state)
{
    Control control = climbing(5);
    control_revoked(&control);
    control_leave(&control);
    answer(&control, 0, FTMS_REQUEST_CONTROL, COMMAND_NOT_PERMITTED);
    assert_true(control_has_left(&control));
}

static void a_heavier_rider_gets_a_steeper_slope_where_weight_cannot_be_sent(void **state)
{
    Control control = ftms_control();
    control_set_demand(&control, (Demand){.road.grade = 0.04, .mass_kg = 2 * 83 - 8});
    grant(&control, 0);
    accept_grade(&control, 0, 8);
}

static void a_trainer_without_fixed_power_follows_the_road(void **state)
{
    Control control = climbing(2);
    control_set_demand(&control, (Demand){.road.grade = 0.03, .target_w = 250});
    answer(&control, 1000, FTMS_TARGET_POWER, COMMAND_UNSUPPORTED);
    accept_grade(&control, 1500, 3);
}

static void wahoos_own_commands_have_their_known_bytes(void **state)
{
    assert_memory_equal(wahoo_encode_unlock().bytes, "\x20\xEE\xFC", 3);
    assert_memory_equal(wahoo_encode_grade(0.02).bytes, "\x46\x8F\x82", 3);
    assert_memory_equal(wahoo_encode_target_power(300).bytes, "\x42\x2C\x01", 3);
    assert_memory_equal(wahoo_encode_rider(75).bytes, "\x43\x6C\x20\x28\x00\xFE\x01", 7);
}

static void every_gear_is_harder_than_the_last_on_any_road(void **state)
{
    for (int percent = -12; percent <= 8; percent += 4) {
        SensorRoad road = {.grade = percent / 100.0, .headwind_mps = percent, .draft = 0.3};
        assert_near(feel_road(road, 100, GEAR_NEUTRAL, 75).grade, road.grade, 1e-12);
        assert_near(feel_road(road, 50, GEAR_NEUTRAL, 75).grade, road.grade / 2, 1e-12);
        assert_near(feel_road(road, 0, GEAR_NEUTRAL, 75).grade, 0, 1e-12);
        for (int gear = 2; gear <= GEAR_COUNT; gear++)
            assert_true(feel_road(road, 100, gear, 75).grade >
                        feel_road(road, 100, gear - 1, 75).grade);
    }
}

static double erg_at(Erg *erg, double cadence_rpm, int64_t now_ms)
{
    return erg_step(erg, 300, &(SensorReading){200, cadence_rpm, 0, true, true}, now_ms);
}

static void fixed_power_eases_at_once_and_ramps_back_without_hunting(void **state)
{
    Erg erg = {0};
    erg_at(&erg, 90, 0);
    assert_near(erg_at(&erg, 90, ERG_RAMP_MS), 300, 0);
    assert_near(erg_at(&erg, 55, 7000), 300, 0);
    assert_near(erg_at(&erg, 49, 8000), 100, 0);
    assert_near(erg_at(&erg, 60, 20000), 100, 0);
    assert_near(erg_at(&erg, 70, 20000 + ERG_RAMP_MS / 2), 200, 0);
    assert_near(erg_at(&erg, 70, 20000 + ERG_RAMP_MS), 300, 0);
}

static void a_spin_down_asked_for_during_the_first_order_is_still_sent(void **state)
{
    Control control = {0};
    TrainerCommand command, spin_down = fec_encode_spin_down();
    control_restart(&control, PROTOCOL_FEC);
    control_set_demand(&control, (Demand){.mass_kg = 75});
    for (int i = 0; control_next(&control, 1, &command); i++) {
        assert_in_range(i, 0, 20);
        if (control.in_flight == SENT_ORDER && control.sent_order == DIALECT_ORDERS - 1)
            control.errand = spin_down;
        control_written(&control, true, 1);
    }
    assert_memory_equal(command.bytes, spin_down.bytes, spin_down.size);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_spin_down_asked_for_during_the_first_order_is_still_sent),
        cmocka_unit_test(one_command_is_in_flight_until_its_own_reply),
        cmocka_unit_test(only_the_newest_road_is_sent_twice_a_second),
        cmocka_unit_test(a_trainer_that_skips_the_formalities_still_gets_its_slope),
        cmocka_unit_test(refused_control_is_asked_for_again_patiently),
        cmocka_unit_test(the_slope_is_restored_however_control_was_lost),
        cmocka_unit_test(control_lost_with_a_command_in_flight_is_not_forgotten),
        cmocka_unit_test(one_failed_slope_is_repeated_and_two_are_reported),
        cmocka_unit_test(a_mute_trainer_is_sent_a_road_after_every_timeout),
        cmocka_unit_test(leaving_flattens_even_behind_a_slope_in_flight),
        cmocka_unit_test(leaving_does_not_argue_with_another_app),
        cmocka_unit_test(a_heavier_rider_gets_a_steeper_slope_where_weight_cannot_be_sent),
        cmocka_unit_test(a_trainer_without_fixed_power_follows_the_road),
        cmocka_unit_test(wahoos_own_commands_have_their_known_bytes),
        cmocka_unit_test(every_gear_is_harder_than_the_last_on_any_road),
        cmocka_unit_test(fixed_power_eases_at_once_and_ramps_back_without_hunting),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
