/* The numbers on the HUD, and the words for them. */
#include "client/hud/readout.h"

#include "client/toolkit/words.h"
#include "common/base/maths.h"
#include "common/base/memory.h"
#include "tests/support/unit.h"

enum { FIELD_SIZE = 7 };

/* By number, as a ride lists them; on the road they are F, B, G, A, D, C, E. */
static const FieldRider *const field = (const FieldRider[FIELD_SIZE]){
    {.number = 1, .name = "A", .distance_m = 100, .speed_mps = 10},
    {.number = 2, .name = "B", .distance_m = 130, .speed_mps = 5},
    {.number = 3, .name = "C", .distance_m = 60, .speed_mps = 20, .bot = true},
    {.number = 4, .name = "D", .distance_m = 100, .speed_mps = 10},
    {.number = 5, .name = "E", .distance_m = 30, .speed_mps = 0},
    {.number = 6, .name = "F", .distance_m = 500, .speed_mps = 10},
    {.number = 7, .name = "G", .distance_m = 106, .speed_mps = 10},
};

static Readout readout_for(int you, int rider_count)
{
    Readout readout = {0};
    RideView view = {.riders = field, .rider_count = rider_count, .you = &field[you]};
    readout_update(&readout, &view, 0);
    return readout;
}

static void assert_order(Readout readout, const char *expected)
{
    char order[READOUT_NEARBY_MAX + 1] = "";
    for (int i = 0; i < readout.nearby_count; i++)
        order[i] = readout.nearby[i].name[0];
    assert_string_equal(order, expected);
}

static void with_no_past_to_go_by_a_gap_is_the_time_the_chaser_needs(void **state)
{
    Readout readout = readout_for(0, FIELD_SIZE);
    assert_order(readout, "BGADC");
    assert_near(readout.nearby[0].gap_s, -3, 1e-9);
    assert_near(readout.nearby[1].gap_s, -0.6, 1e-9);
    assert_true(readout.nearby[2].you);
    assert_near(readout.nearby[3].gap_s, 0, 1e-9);
    assert_near(readout.nearby[4].gap_s, 2, 1e-9);
    assert_true(readout.nearby[4].bot);
}

/* The others came over a summit at 3,000 m, from 3 m/s to 20. */
static void a_gap_is_the_time_since_the_rider_ahead_passed(void **state)
{
    const double behind_s[] = {0, 125, 126.1, 127.3, 127.8};
    FieldRider riders[COUNT_OF(behind_s)];
    Passings passings = {0};
    for (int time_s = 0; time_s <= 1100; time_s++) {
        float *distances_m = passings_add(&passings, time_s, COUNT_OF(riders));
        for (int i = 0; i < (int)COUNT_OF(riders); i++) {
            double ridden_s = time_s - behind_s[i];
            distances_m[i] = (float)(3 * ridden_s + 17 * greater(ridden_s - 1000, 0));
            riders[i] =
                (FieldRider){"", i + 1, .distance_m = distances_m[i], .speed_mps = 1 + i % 2 * 8};
        }
    }
    Readout readout = {0};
    RideView view = {RIDE_RACING,           .race_time_s = 1100,
                     .riders = riders,      .rider_count = COUNT_OF(riders),
                     .passings = &passings, .you = &riders[1]};
    readout_update(&readout, &view, 0);
    for (size_t i = 0; i < COUNT_OF(riders); i++)
        assert_near(readout.nearby[i].gap_s, behind_s[i] - 125, 0.01);
    assert_int_equal(readout.group_count, 2);
    assert_near(readout.groups[0].gap_s, -125, 0.01);
    passings_free(&passings);
}

static void the_last_on_the_road_is_behind_those_who_have_finished(void **state)
{
    const FieldRider riders[] = {
        {"A", 1, .distance_m = 1040, .flags = RIDER_FINISHED},
        {"B", 2, .distance_m = 1090, .flags = RIDER_FINISHED},
        {"C", 3, .distance_m = 900, .speed_mps = 4},
    };
    const Result results[] = {{1, .finish_s = 100}, {2, .finish_s = 125}};
    Passings passings = {0};
    float *distances_m = passings_add(&passings, 0, 2);
    distances_m[0] = distances_m[1] = 0;
    RideView view = {RIDE_RACING,       .event.distance_m = 1000, .race_time_s = 200,
                     .riders = riders,  .rider_count = 3,         .passings = &passings,
                     .you = &riders[2], .results = results,       .result_count = 2};
    Readout readout = {0};
    readout_update(&readout, &view, 0);
    assert_order(readout, "ABC");
    assert_near(readout.nearby[0].gap_s, -110, 1e-9);
    assert_true(readout.groups[0].has_finished && readout.groups[0].size == 2);
    assert_near(readout.groups[0].gap_s, -87.5, 1e-9);
    assert_true(readout.groups[1].has_you && !readout.groups[1].leads);

    view.you = &riders[0];
    readout_update(&readout, &view, READOUT_STEP_MS);
    assert_near(readout.nearby[1].gap_s, 25, 1e-9);
    passings_free(&passings);
}

static void a_lost_link_is_marked_until_the_line(void **state)
{
    const FieldRider riders[] = {
        {.number = 1, .name = "A", .distance_m = 30, .flags = RIDER_LINK_LOST | RIDER_FINISHED},
        {.number = 2, .name = "B", .distance_m = 20, .flags = RIDER_LINK_LOST | RIDER_STAND_IN},
        {.number = 3, .name = "C", .distance_m = 10, .flags = RIDER_LINK_LOST},
    };
    Readout readout = {0};
    RideView view = {.event.distance_m = 25, .riders = riders, .rider_count = 3, .you = riders};
    readout_update(&readout, &view, 0);
    assert_string_equal(readout.nearby[0].name, "A");
    assert_string_equal(readout.nearby[1].name, "Stand-in: B");
    assert_string_equal(readout.nearby[2].name, "No link: C");
}

static void the_list_is_full_at_either_end_of_the_race(void **state)
{
    assert_order(readout_for(5, FIELD_SIZE), "FBGAD");
    assert_order(readout_for(4, FIELD_SIZE), "GADCE");
    assert_order(readout_for(0, 2), "BA");
    assert_order(readout_for(0, 1), "A");
}

static void a_split_of_two_seconds_is_a_group_of_its_own(void **state)
{
    Readout readout = readout_for(0, FIELD_SIZE);
    assert_int_equal(readout.group_count, 5);
    assert_true(readout.groups[0].leads && readout.groups[0].size == 1);
    assert_between(readout.groups[0].gap_s, -80, -30);
    assert_near(readout.groups[1].gap_s, -2.4, 1e-9);
    assert_true(readout.groups[2].has_you && readout.groups[2].size == 3);
    assert_near(readout.groups[3].gap_s, 2, 1e-9);
}

static void a_rider_at_a_standstill_has_a_finite_gap(void **state)
{
    assert_near(readout_for(4, FIELD_SIZE).nearby[3].gap_s, -10, 1e-9);
}

static double power_shown_after_a_jump(int frame_ms, int after_ms)
{
    Readout readout = {0};
    RideView view = {.riders = field, .rider_count = 1, .you = field};
    for (int now_ms = 0; now_ms <= 5000 + after_ms; now_ms += frame_ms) {
        view.numbers.power_w = now_ms <= 5000 ? 200 : 500;
        readout_update(&readout, &view, now_ms);
    }
    return readout.numbers.power_w;
}

static void power_is_a_three_second_mean_at_any_frame_rate(void **state)
{
    for (int frame_ms = 10; frame_ms <= 250; frame_ms *= 5) {
        assert_near(power_shown_after_a_jump(frame_ms, 400), 200, 0);
        assert_near(power_shown_after_a_jump(frame_ms, 1000), 300, 0);
        assert_near(power_shown_after_a_jump(frame_ms, 3000), 500, 0);
    }
}

static void times_and_distances_round_before_choosing_a_unit(void **state)
{
    char text[WORDS_SIZE];
    assert_string_equal(words_gap(text, -0.62), "−0.6");
    assert_string_equal(words_gap(text, -0.01), "0.0");
    assert_string_equal(words_gap(text, 9.97), "+10");
    assert_string_equal(words_gap(text, 59.7), "+1:00");
    assert_string_equal(words_margin(text, 0.0421), "+0.042");
    assert_string_equal(words_margin(text, 7.26), "+7.3");
    assert_string_equal(words_distance(text, 999.7, units_of(false)), "1.0 km");
    assert_string_equal(words_countdown(text, 0.2), "0:01");
    assert_string_equal(words_countdown(text, -5), "0:00");
    assert_string_equal(words_countdown(text, 3599.5), "1 h 00 min");
    assert_string_equal(words_ordinal(text, 112), "112th");
    assert_string_equal(words_ordinal(text, 23), "23rd");
}

static void a_problem_is_one_sentence_with_one_piece_of_advice(void **state)
{
    char text[WORDS_SIZE];
    assert_string_equal(words_problem(text, "wrong password", "retype it"),
                        "Wrong password; retype it.");
    assert_string_equal(words_problem(text, "no font; install one", "retry"),
                        "No font; install one.");
    assert_string_equal(words_problem(text, "ride.fit: no such file", NULL),
                        "ride.fit: no such file.");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(with_no_past_to_go_by_a_gap_is_the_time_the_chaser_needs),
        cmocka_unit_test(a_gap_is_the_time_since_the_rider_ahead_passed),
        cmocka_unit_test(the_last_on_the_road_is_behind_those_who_have_finished),
        cmocka_unit_test(a_lost_link_is_marked_until_the_line),
        cmocka_unit_test(the_list_is_full_at_either_end_of_the_race),
        cmocka_unit_test(a_split_of_two_seconds_is_a_group_of_its_own),
        cmocka_unit_test(a_rider_at_a_standstill_has_a_finite_gap),
        cmocka_unit_test(power_is_a_three_second_mean_at_any_frame_rate),
        cmocka_unit_test(times_and_distances_round_before_choosing_a_unit),
        cmocka_unit_test(a_problem_is_one_sentence_with_one_piece_of_advice),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
