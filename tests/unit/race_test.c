/* The rules of a race: the pen, the clock, and every way in which a ride can end. */
#include "common/base/maths.h"
#include "common/base/memory.h"
#include "tests/support/racing.h"
#include "tests/support/unit.h"

#include <math.h>

typedef struct {
    Course *course;
    Race *race;
} Meeting;

/* Two laps of 500 m, in the pen. */
static int open_pen(void **state)
{
    Meeting *meeting = test_malloc(sizeof(Meeting));
    meeting->course = plain_road((RoadPlan){500, .loop = true});
    meeting->race = pen_create(meeting->course, 2, 1);
    *state = meeting;
    return 0;
}

static int close_pen(void **state)
{
    Meeting *meeting = *state;
    race_destroy(meeting->race);
    course_destroy(meeting->course);
    test_free(meeting);
    return 0;
}

static Race *race_of(void **state)
{
    return ((Meeting *)*state)->race;
}

static void nothing_moves_in_the_pen_or_in_a_pause(void **state)
{
    Race *race = race_of(state);
    join_person(race, 300);
    ride_for_s(race, 5);
    assert_true(race_rider(race, 1).distance_m == 0 && race_tick(race) == 0);
    assert_false(tell(race, INPUT_PAUSE, 0));

    assert_true(tell(race, INPUT_GUN, 0));
    ride_for_s(race, 5);
    uint64_t hash = race_state_hash(race);
    assert_true(tell(race, INPUT_PAUSE, 0));
    ride_for_s(race, 5);
    assert_true(race_state_hash(race) == hash);

    assert_true(tell(race, INPUT_RESUME, 0));
    ride_for_s(race, 5);
    assert_int_equal(race_tick(race), 10 * TICK_HZ);
}

static void a_finish_is_timed_within_the_tick(void **state)
{
    Race *race = race_of(state);
    join_person(race, 300);
    tell(race, INPUT_GUN, 0);
    double before_m = 0;
    while (race_phase(race) == PHASE_RACING) {
        before_m = race_rider(race, 1).distance_m;
        race_step(race);
    }
    double share = (1000 - before_m) / (race_rider(race, 1).distance_m - before_m);
    Result result = race_outcome(race, 0);
    assert_between(share, 0, 1);
    assert_near(result.time_s, (race_tick(race) - 1 + share) / TICK_HZ, 1e-9);
    assert_near(result.avg_speed_kmh, 3600 / result.time_s, 1e-9);
    assert_near(result.avg_power_w, 300, 1e-6);
    assert_true(result.distance_m == 1000 && result.position == 0 && result.from_trainer);
}

static void a_photo_finish_goes_to_the_first_wheel_not_the_first_number(void **state)
{
    Race *race = race_of(state);
    for (int i = 0; i < 2; i++) {
        Entrant entrant = {75 - i * 0.005, 8, 0.3, 240, 16000, 900};
        race_apply(race, &(RaceInput){INPUT_JOIN, i + 1, .entrant = entrant});
        pedal_at(race, i + 1, 300);
    }
    tell(race, INPUT_GUN, 0);
    while (race_outcome_count(race) == 0)
        race_step(race);
    assert_int_equal(race_outcome_count(race), 2);
    assert_int_equal(race_outcome(race, 0).rider, 2);
    assert_int_equal(result_of(race, 2).position, 1);
    assert_int_equal(race_rider(race, 1).position, 2);
}

static void a_slow_finisher_leaves_the_road_before_stopping(void **state)
{
    Race *race = race_of(state);
    RiderNumber slow = join_person(race, 35);
    join_person(race, 5);
    tell(race, INPUT_GUN, 0);
    while (!result_of(race, slow).status || race_rider(race, slow).speed_mps > 1)
        race_step(race);
    assert_true(race_rider(race, slow).flags & RIDER_OFF_ROAD);
}

static void a_finisher_rolls_out_and_stops_and_their_result_stays(void **state)
{
    Race *race = race_of(state);
    RiderNumber winner = join_person(race, 500), other = join_person(race, 30);
    tell(race, INPUT_GUN, 0);
    while (race_outcome_count(race) == 0)
        race_step(race);
    Result result = race_outcome(race, 0);
    assert_false(pedal_at(race, winner, 400));
    assert_false(tell(race, INPUT_LEAVE, winner));

    ride_for_s(race, 40);

    RiderView view = race_rider(race, winner);
    assert_int_equal(view.flags, RIDER_FINISHED | RIDER_OFF_ROAD);
    assert_true(view.speed_mps == 0);
    assert_between(view.distance_m, 1050, 1200);
    assert_int_equal(race_rider(race, other).position, 2);
    assert_int_equal(race_people_racing(race), 1);
    Result later = race_outcome(race, 0);
    assert_true(later.time_s == result.time_s && later.distance_m == result.distance_m &&
                later.avg_power_w == result.avg_power_w);
}

static void leaving_is_a_dns_in_the_pen_and_a_dnf_on_the_road(void **state)
{
    Race *race = race_of(state);
    RiderNumber gone = join_person(race, 200), back = join_person(race, 200);
    tell(race, INPUT_LEAVE, gone);
    tell(race, INPUT_LEAVE, back);
    assert_int_equal(race_rider(race, back).flags, RIDER_OUT);
    assert_true(tell(race, INPUT_LINK_BACK, back));
    pedal_at(race, back, 200);
    tell(race, INPUT_GUN, 0);
    assert_int_equal(result_of(race, gone).status, RESULT_DNS);
    assert_int_equal(race_rider(race, back).position, 1);

    ride_for_s(race, 20);
    tell(race, INPUT_PAUSE, 0);
    tell(race, INPUT_LEAVE, back);
    assert_int_equal(result_of(race, back).status, RESULT_DNF);
    assert_between(result_of(race, back).distance_m, 100, 140);
    assert_int_equal(race_phase(race), PHASE_OVER);
    assert_false(tell(race, INPUT_RESUME, 0));
}

static void ending_a_race_keeps_its_finishes_and_puts_everybody_else_out(void **state)
{
    Race *race = race_of(state);
    RiderNumber fast = join_person(race, 400), slow = join_person(race, 60);
    RiderNumber idle = join_person(race, 0), held = join_person(race, 200);
    race_apply(race, &(RaceInput){INPUT_GATE, held, .gate = {.start_s = 3600}});
    assert_false(tell(race, INPUT_END, 0));
    tell(race, INPUT_GUN, 0);
    while (!race_has_outcome(race, fast))
        race_step(race);
    tell(race, INPUT_PAUSE, 0);

    assert_true(tell(race, INPUT_END, 0));

    assert_int_equal(race_phase(race), PHASE_OVER);
    assert_int_equal(result_of(race, fast).status, RESULT_FINISHED);
    assert_int_equal(result_of(race, slow).status, RESULT_DNF);
    assert_int_equal(result_of(race, idle).status, RESULT_DNS);
    assert_int_equal(result_of(race, held).status, RESULT_DNS);
    assert_false(tell(race, INPUT_END, 0));
}

static void standing_still_for_ten_minutes_ends_a_ride(void **state)
{
    Race *race = race_of(state);
    RiderNumber absent = join_person(race, 0), dropped = join_person(race, 100);
    tell(race, INPUT_GUN, 0);
    ride_for_s(race, 5);
    tell(race, INPUT_LINK_LOST, dropped);
    ride_to_the_end(race);
    assert_int_equal(result_of(race, absent).status, RESULT_DNS);
    assert_int_equal(result_of(race, dropped).status, RESULT_DNF);
    assert_between((double)race_tick(race) / TICK_HZ - RACE_IDLE_LIMIT_S, 5, 120);
}

static void the_cut_off_ends_a_race_and_its_default_spares_a_beginner(void **state)
{
    Course *climb = plain_road((RoadPlan){3000, 0.1});
    for (int cutoff_s = 0; cutoff_s <= 90; cutoff_s += 90) {
        Race *race = race_create(&(RaceOptions){climb, 1, 1, 1, {1.225}, cutoff_s}, NULL);
        join_person(race, 50);
        tell(race, INPUT_GUN, 0);
        ride_to_the_end(race);
        assert_int_equal(race_outcome(race, 0).status, cutoff_s ? RESULT_DNF : RESULT_FINISHED);
        if (cutoff_s)
            assert_int_equal(race_tick(race), cutoff_s * TICK_HZ);
        race_destroy(race);
    }
    course_destroy(climb);
}

static void a_race_with_nobody_in_it_is_over_at_the_gun(void **state)
{
    tell(race_of(state), INPUT_GUN, 0);
    assert_int_equal(race_phase(race_of(state)), PHASE_OVER);
}

static void one_second_of_keyboard_marks_the_whole_ride(void **state)
{
    Race *race = race_of(state);
    join_person(race, 300);
    tell(race, INPUT_GUN, 0);
    race_apply(race, &(RaceInput){INPUT_POWER, 1, .pedalling = {300, 90, false}});
    ride_for_s(race, 1);
    pedal_at(race, 1, 300);
    ride_to_the_end(race);
    assert_false(race_outcome(race, 0).from_trainer);
}

static void inputs_that_make_no_sense_change_nothing(void **state)
{
    Race *race = race_of(state);
    RiderNumber person = join_person(race, 200);
    join_bots(race, 1, 3);
    const RaceInput refused[] = {
        {INPUT_JOIN, 4, .entrant = {75, 8, 0.3, 200, 16000, 900}},
        {INPUT_JOIN, 3, .entrant = {NAN, 8, 0.3, 200, 16000, 900}},
        {INPUT_JOIN, 3, .entrant = {75, 8, 0, 200, 16000, 900}},
        {INPUT_JOIN, 3, .entrant = {75, 8, 0.3, INFINITY, 16000, 900}},
        {INPUT_JOIN, 3, .entrant = {75, 8, 0.3, 200, 0, 900, .bot = true}},
        {INPUT_JOIN, 3, .entrant = {75, 8, 0.3, 200, 16000, 900, MODEL_COUNT, .bot = true}},
        {INPUT_JOIN, 3,
         .entrant = {75, 8, 0.3, 200, 16000, 900, .character = CHARACTER_COUNT, .bot = true}},
        {INPUT_POWER, 0, .pedalling = {100}},
        {INPUT_POWER, 2, .pedalling = {100}},
        {INPUT_POWER, 9999, .pedalling = {100}},
        {INPUT_POWER, person, .pedalling = {POWER_MAX_W + 1}},
        {INPUT_POWER, person, .pedalling = {200, 90, true}},
        {INPUT_LINK_BACK, person},
        {INPUT_RESUME},
        {(RaceInputKind)99, person},
    };
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        assert_false(race_apply(race, &refused[i]));
    tell(race, INPUT_GUN, 0);
    assert_false(tell(race, INPUT_GUN, 0));
    assert_false(race_apply(race, &(RaceInput){INPUT_NUDGE, person, .nudge = 1000}));
    assert_false(race_apply(
        race, &(RaceInput){INPUT_JOIN, 3, .entrant = {75, 8, 0.3, 200, 16000, 900, .bot = true}}));
    assert_false(race_apply(race, &(RaceInput){INPUT_GATE, person, .gate = {10}}));
    assert_true(race_rider(race, person).power_w == 200);
}

static void a_short_loop_s_grid_is_ridden_when_full(void **state)
{
    Course *course = plain_road((RoadPlan){100, .width_m = 4, .loop = true});
    Race *race = pen_create(course, 3, 1);
    join_bots(race, race_grid_size(course), 3);
    assert_int_equal(race_rider_count(race), race_grid_size(course));
    assert_between(race_rider_count(race), 90, 125);
    assert_int_equal(count_fouls(race), 0);
    tell(race, INPUT_GUN, 0);
    ride_to_the_end(race);
    assert_int_equal(race_outcome(race, race_rider_count(race) - 1).status, RESULT_FINISHED);
    race_destroy(race);
    course_destroy(course);
}

static void impossible_options_are_refused_with_the_reason(void **state)
{
    Course *road = plain_road((RoadPlan){1000});
    Error err;
    assert_null(race_create(&(RaceOptions){road, 1, 1, 0, {1.2}}, &err));
    assert_mentions(err.message, "riders");
    assert_null(race_create(&(RaceOptions){road, 1, 1, 1, {NAN}}, &err));
    assert_mentions(err.message, "air");
    assert_null(race_create(&(RaceOptions){road, 1, 1, 1, {1.2}, -1}, &err));
    assert_mentions(err.message, "cut-off");
    assert_null(race_create(&(RaceOptions){road, 1, 2, 1, {1.2}}, &err));
    assert_mentions(err.message, "lap");
    course_destroy(road);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(nothing_moves_in_the_pen_or_in_a_pause, open_pen,
                                        close_pen),
        cmocka_unit_test_setup_teardown(a_finish_is_timed_within_the_tick, open_pen, close_pen),
        cmocka_unit_test_setup_teardown(a_photo_finish_goes_to_the_first_wheel_not_the_first_number,
                                        open_pen, close_pen),
        cmocka_unit_test_setup_teardown(a_slow_finisher_leaves_the_road_before_stopping, open_pen,
                                        close_pen),
        cmocka_unit_test_setup_teardown(a_finisher_rolls_out_and_stops_and_their_result_stays,
                                        open_pen, close_pen),
        cmocka_unit_test_setup_teardown(leaving_is_a_dns_in_the_pen_and_a_dnf_on_the_road, open_pen,
                                        close_pen),
        cmocka_unit_test_setup_teardown(
            ending_a_race_keeps_its_finishes_and_puts_everybody_else_out, open_pen, close_pen),
        cmocka_unit_test_setup_teardown(standing_still_for_ten_minutes_ends_a_ride, open_pen,
                                        close_pen),
        cmocka_unit_test(the_cut_off_ends_a_race_and_its_default_spares_a_beginner),
        cmocka_unit_test_setup_teardown(a_race_with_nobody_in_it_is_over_at_the_gun, open_pen,
                                        close_pen),
        cmocka_unit_test_setup_teardown(one_second_of_keyboard_marks_the_whole_ride, open_pen,
                                        close_pen),
        cmocka_unit_test_setup_teardown(inputs_that_make_no_sense_change_nothing, open_pen,
                                        close_pen),
        cmocka_unit_test(a_short_loop_s_grid_is_ridden_when_full),
        cmocka_unit_test(impossible_options_are_refused_with_the_reason),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
