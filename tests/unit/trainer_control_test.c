/* The conversation with a control point, on simulated time. */
#include "client/sensors/control.h"
#include "tests/support/unit.h"

static FtmsCommand expect(Control *control, int64_t now_ms, FtmsOp op)
{
    FtmsCommand command = {0};
    assert_true(control_next(control, now_ms, &command));
    assert_int_equal(command.bytes[0], op);
    return command;
}

static void expect_nothing(Control *control, int64_t now_ms)
{
    FtmsCommand command;
    assert_false(control_next(control, now_ms, &command));
}

static void answer(Control *control, int64_t now_ms, FtmsOp op, FtmsResult result)
{
    expect(control, now_ms, op);
    control_take_reply(control, (FtmsReply){op, result}, now_ms);
}

static void grant(Control *control, int64_t now_ms)
{
    answer(control, now_ms, FTMS_REQUEST_CONTROL, FTMS_SUCCESS);
    answer(control, now_ms, FTMS_START, FTMS_SUCCESS);
}

static void accept_grade(Control *control, int64_t now_ms, int grade_pct)
{
    FtmsCommand command = expect(control, now_ms, FTMS_SIMULATE);
    assert_int_equal((int16_t)(command.bytes[3] | command.bytes[4] << 8), grade_pct * 100);
    control_take_reply(control, (FtmsReply){FTMS_SIMULATE, FTMS_SUCCESS}, now_ms);
}

static Control climbing(int grade_pct)
{
    Control control = control_make();
    control_set_road(&control, (SensorRoad){.grade = grade_pct / 100.0});
    grant(&control, 0);
    accept_grade(&control, 0, grade_pct);
    return control;
}

static void one_command_is_in_flight_until_its_own_reply(void **state)
{
    Control control = control_make();
    expect(&control, 0, FTMS_REQUEST_CONTROL);
    control_take_reply(&control, (FtmsReply){FTMS_SIMULATE, FTMS_SUCCESS}, 10);
    expect_nothing(&control, 1100);
    control_take_reply(&control, (FtmsReply){FTMS_REQUEST_CONTROL, FTMS_SUCCESS}, 1100);
    expect(&control, 1100, FTMS_START);
}

static void only_the_newest_road_is_sent_twice_a_second(void **state)
{
    Control control = climbing(3);
    control_set_road(&control, (SensorRoad){.grade = 0.04});
    expect_nothing(&control, 499);
    control_set_road(&control, (SensorRoad){.grade = -0.05});
    accept_grade(&control, 500, -5);
    control_set_road(&control, (SensorRoad){.grade = -0.05001});
    expect_nothing(&control, 60000);
}

static void a_trainer_that_skips_the_formalities_still_gets_its_slope(void **state)
{
    Control control = control_make();
    expect(&control, 0, FTMS_REQUEST_CONTROL);
    answer(&control, CONTROL_REPLY_TIMEOUT_MS, FTMS_START, FTMS_FAILED);
    accept_grade(&control, CONTROL_REPLY_TIMEOUT_MS, 0);
    assert_int_equal(control.trouble, CONTROL_FINE);
}

static void refused_control_is_asked_for_again_patiently(void **state)
{
    Control control = control_make();
    answer(&control, 0, FTMS_REQUEST_CONTROL, FTMS_NOT_PERMITTED);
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

    control_restart(&control);
    grant(&control, 2000);
    accept_grade(&control, 2000, 7);

    control_set_road(&control, (SensorRoad){.grade = 0.08});
    answer(&control, 3000, FTMS_SIMULATE, FTMS_NOT_PERMITTED);
    grant(&control, 3500);
    accept_grade(&control, 3500, 8);
}

static void control_lost_with_a_command_in_flight_is_not_forgotten(void **state)
{
    Control control = control_make();
    answer(&control, 0, FTMS_REQUEST_CONTROL, FTMS_SUCCESS);
    expect(&control, 0, FTMS_START);
    control_revoked(&control);
    control_take_reply(&control, (FtmsReply){FTMS_START, FTMS_SUCCESS}, 0);
    grant(&control, 0);
    expect(&control, 0, FTMS_SIMULATE);
    control_revoked(&control);
    control_take_reply(&control, (FtmsReply){FTMS_SIMULATE, FTMS_SUCCESS}, 0);
    grant(&control, 1000);
    accept_grade(&control, 1000, 0);
}

static void one_failed_slope_is_repeated_and_two_are_reported(void **state)
{
    Control control = climbing(1);
    control_set_road(&control, (SensorRoad){.grade = 0.02});
    expect(&control, 1000, FTMS_SIMULATE);
    expect(&control, 1000 + CONTROL_REPLY_TIMEOUT_MS, FTMS_SIMULATE);
    assert_int_equal(control.trouble, CONTROL_FINE);
    control_write_failed(&control, 3000);
    assert_int_equal(control.trouble, CONTROL_FAILING);
    answer(&control, 5000, FTMS_SIMULATE, FTMS_UNSUPPORTED);
    assert_int_equal(control.trouble, CONTROL_UNSUPPORTED);
    accept_grade(&control, 7000, 2);
    assert_int_equal(control.trouble, CONTROL_FINE);
}

static void a_mute_trainer_is_sent_a_road_after_every_timeout(void **state)
{
    Control control = control_make();
    grant(&control, 0);
    for (int i = 0; i < 5; i++)
        expect(&control, i * CONTROL_REPLY_TIMEOUT_MS, FTMS_SIMULATE);
    assert_int_equal(control.trouble, CONTROL_FAILING);
}

static void leaving_flattens_even_behind_a_slope_in_flight(void **state)
{
    Control control = climbing(0);
    control_set_road(&control, (SensorRoad){.grade = 0.09});
    expect(&control, 1000, FTMS_SIMULATE);
    control_leave(&control);
    control_set_road(&control, (SensorRoad){.grade = 0.1});
    assert_false(control_has_left(&control));
    control_take_reply(&control, (FtmsReply){FTMS_SIMULATE, FTMS_SUCCESS}, 1001);
    assert_false(control_has_left(&control));
    accept_grade(&control, 1001, 0);
    assert_true(control_has_left(&control));
}

static void leaving_does_not_argue_with_another_app(void **state)
{
    Control control = climbing(5);
    control_revoked(&control);
    control_leave(&control);
    answer(&control, 0, FTMS_REQUEST_CONTROL, FTMS_NOT_PERMITTED);
    assert_true(control_has_left(&control));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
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
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
