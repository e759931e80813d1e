/* Time trials, handicaps, pens, late joining, timing lines, ratings and flags. */
#include "server/club/rating.h"
#include "server/club/scrutiny.h"
#include "server/race/race.h"
#include "tests/support/racing.h"
#include "tests/support/unit.h"

static Race *create(const Course *course, Setup setup)
{
    setup.weather = WEATHER_DEFAULT;
    setup.laps = setup.laps ? setup.laps : 1;
    RaceOptions options = race_options_for(&setup, course, 100);
    options.lines = race_timing_lines(&setup, course, setup.laps);
    return race_create(&options, NULL);
}

static RiderNumber join_at(Race *race, int power_w, Gate gate)
{
    RiderNumber rider = join_person(race, power_w);
    assert_true(race_apply(race, &(RaceInput){INPUT_GATE, rider, .gate = gate}));
    return rider;
}

static void equal_watts_give_equal_times_in_a_time_trial_whoever_is_passed(void **state)
{
    Course *road = rolling_road();
    Race *race = create(road, (Setup){.format = FORMAT_TIME_TRIAL});
    join_bots(race, 3, 3);
    RiderNumber first = join_at(race, 250, (Gate){0}), slow = join_at(race, 150, (Gate){1});
    RiderNumber close = join_at(race, 250, (Gate){1}), last = join_at(race, 250, (Gate){40});
    tell(race, INPUT_GUN, 0);
    ride_for_s(race, 20);
    assert_true(race_rider(race, last).flags & RIDER_IN_PEN);
    assert_near(race_rider(race, last).wait_s, 20, 0.01);
    assert_near(race_rider(race, close).drag_factor, 1, 0);
    ride_to_the_end(race);
    assert_near(result_of(race, close).time_s, result_of(race, first).time_s, 1e-6);
    assert_near(result_of(race, last).time_s, result_of(race, first).time_s, 1e-6);
    assert_near(result_of(race, last).finish_s, result_of(race, first).finish_s + 40, 1e-6);
    assert_near(result_of(race, last).avg_power_w, 250, 0.1);
    assert_near(result_of(race, last).splits_ms[4], result_of(race, first).splits_ms[4], 1);
    assert_true(result_of(race, slow).time_s > result_of(race, first).time_s + 60);
    assert_between(result_of(race, 1).avg_speed_kmh, 28, 38);
    race_destroy(race);
    course_destroy(road);
}

static void a_handicap_runs_on_one_clock_and_waiting_riders_block_nobody(void **state)
{
    Course *loop = plain_road((RoadPlan){400, .loop = true});
    Race *race = create(loop, (Setup){.format = FORMAT_HANDICAP, .laps = 6});
    for (int i = 0; i < 24; i++)
        join_at(race, i % 2 ? 320 : 200, (Gate){i % 2 ? 100 : 0});
    tell(race, INPUT_GUN, 0);
    for (int second = 0; second < 150; second++) {
        ride_for_s(race, 1);
        assert_int_equal(count_fouls(race), 0);
        assert_true(second < 20 || race_rider(race, 1).speed_mps > 5);
        assert_true((race_rider(race, 2).speed_mps > 0) == (second >= 100));
    }
    ride_to_the_end(race);
    assert_near(result_of(race, 2).time_s, result_of(race, 2).finish_s, 0);
    assert_true(result_of(race, 2).position > 12);
    assert_true(result_of(race, 2).avg_speed_kmh > result_of(race, 1).avg_speed_kmh);
    race_destroy(race);
    course_destroy(loop);
}

static void each_pen_is_a_race_of_its_own_and_takes_a_late_rider_at_its_back(void **state)
{
    Course *road = plain_road((RoadPlan){4000});
    Race *race = create(road, (Setup){.categories = true});
    RiderNumber a = join_at(race, 330, (Gate){0, 1}), b = join_at(race, 250, (Gate){60, 2});
    tell(race, INPUT_GUN, 0);
    ride_for_s(race, 120);
    assert_int_equal(race_rider(race, a).position, 1);
    assert_int_equal(race_rider(race, b).position, 1);
    Entrant entrant = *race_entrant(race, b);
    assert_true(race_apply(race, &(RaceInput){INPUT_JOIN, 3, .entrant = entrant}));
    pedal_at(race, 3, 200);
    ride_for_s(race, 5);
    assert_between(race_rider(race, b).distance_m - race_rider(race, 3).distance_m, 1.8, 8);
    ride_to_the_end(race);
    Result late = result_of(race, 3), own = result_of(race, b);
    assert_true(late.late && !own.late && late.category == 2 && own.position == 1);
    assert_near(own.time_s, own.finish_s - 60, 1e-9);
    assert_near(late.time_s, late.finish_s - 60, 1e-9);
    assert_true(late.splits_ms[0] == 0 && late.splits_ms[1] > 0);
    assert_near(late.avg_power_w, 200, 0.1);
    race_destroy(race);
    course_destroy(road);
}

static void other_watts_count_as_none_in_a_race_for_trainers(void **state)
{
    Course *road = plain_road((RoadPlan){1000});
    Race *race = create(road, (Setup){.trainers_only = true});
    for (int i = 0; i < 3; i++)
        join_person(race, 200);
    race_apply(race, &(RaceInput){INPUT_POWER, 2, .pedalling = {400, 90, false}});
    race_apply(race, &(RaceInput){INPUT_POWER, 3, .pedalling = {400, 90, true, true}});
    tell(race, INPUT_GUN, 0);
    ride_to_the_end(race);
    assert_int_equal(result_of(race, 1).status, RESULT_FINISHED);
    assert_int_equal(result_of(race, 2).status, RESULT_DNS);
    assert_int_equal(result_of(race, 3).status, RESULT_DNS);
    race_destroy(race);
    course_destroy(road);
}

static ResultRow rated(int rating, int position)
{
    return (ResultRow){{.status = position ? RESULT_FINISHED : RESULT_DNF,
                        .position = position,
                        .from_trainer = true},
                       .account = 1,
                       .rating = rating};
}

static void an_upset_moves_ratings_most_and_bots_move_none(void **state)
{
    Event event = {.state = EVENT_FINISHED, .time_scale = 1};
    ResultRow expected[] = {rated(900, 1), rated(0, 2), rated(700, 3)};
    ResultRow upset[] = {rated(700, 1), rated(900, 0)};
    rating_weigh(&event, expected, 3);
    rating_weigh(&event, upset, 2);
    assert_int_equal(expected[0].rating_change, 4); /* 40 x (1 - 10/11) */
    assert_int_equal(expected[1].rating_change, 0);
    assert_int_equal(expected[2].rating_change, -4);
    assert_int_equal(upset[0].rating_change, 36);
    ResultRow dead_heat[] = {rated(800, 1), rated(800, 1)};
    rating_weigh(&event, dead_heat, 2);
    assert_int_equal(dead_heat[0].rating_change, 0);
    event.setup.format = FORMAT_HANDICAP;
    rating_weigh(&event, expected, 3);
    assert_int_equal(expected[0].rating_change, 20);
    event.time_scale = 2;
    rating_weigh(&event, upset, 2);
    assert_int_equal(upset[0].rating_change, 0);
}

static void an_honest_ride_has_no_flag_and_each_fault_has_its_own(void **state)
{
    uint16_t watts[1500];
    for (int i = 0; i < 1500; i++)
        watts[i] = (uint16_t)(i > 1490 ? 1100 : 290 + i % 7);
    Trace trace = {70, 178, watts, 1500};
    BodyEdit edits[] = {{1000, 75, 178, 70, 178}, {2000, 70.4, 178, 70, 178}};
    assert_int_equal(scrutiny_check(&trace, true, edits, 2, 3000).count, 0);
    for (int i = 300; i < 600; i++)
        watts[i] = 526;
    watts[700] = watts[701] = watts[702] = watts[900] = TRACE_SENSOR_SILENT;
    edits[0].old_mass_kg = 80;
    Flags flags = scrutiny_check(&trace, true, edits, 2, 1500);
    assert_int_equal(flags.count, 5);
    assert_mentions(flags.items[0].text, "7.5 W/kg for 5 min");
    assert_int_equal(flags.items[0].from_s, 300);
    assert_mentions(flags.items[1].text, "exactly 526 W for 300 s");
    assert_mentions(flags.items[2].text, "silent for 4 s in 2 gaps");
    assert_mentions(flags.items[3].text, "80.0 kg");
    assert_mentions(flags.items[4].text, "too late to count");

    for (int i = 1000; i < 1008; i++)
        watts[i] = (uint16_t)(TRACE_WATTS_IN_GAP + 600 + i);
    watts[1008] = TRACE_LINK_LOST;
    flags = scrutiny_check(&trace, true, edits, 0, 1500);
    assert_mentions(flags.items[0].text, "22.9 W/kg for 5 s");
    assert_mentions(flags.items[flags.count - 1].text, "lost for 9 s in 1 gap");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(equal_watts_give_equal_times_in_a_time_trial_whoever_is_passed),
        cmocka_unit_test(a_handicap_runs_on_one_clock_and_waiting_riders_block_nobody),
        cmocka_unit_test(each_pen_is_a_race_of_its_own_and_takes_a_late_rider_at_its_back),
        cmocka_unit_test(other_watts_count_as_none_in_a_race_for_trainers),
        cmocka_unit_test(an_upset_moves_ratings_most_and_bots_move_none),
        cmocka_unit_test(an_honest_ride_has_no_flag_and_each_fault_has_its_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
