/* Riders among other riders: shelter, passing, and never touching. */
#include "common/base/maths.h"
#include "server/courses/builtin.h"
#include "tests/support/racing.h"
#include "tests/support/unit.h"

#include <math.h>

static double gap_m(const Race *race, RiderNumber front, RiderNumber rear)
{
    return race_rider(race, front).distance_m - race_rider(race, rear).distance_m;
}

static void ride_cleanly_for_s(Race *race, double duration_s)
{
    for (int tick = 0; tick < duration_s * TICK_HZ && race_phase(race) == PHASE_RACING; tick++) {
        race_step(race);
        assert_int_equal(count_fouls(race), 0);
    }
}

static void assert_all_finish_cleanly(Race *race, double within_s)
{
    tell(race, INPUT_GUN, 0);
    ride_cleanly_for_s(race, within_s);
    for (int rider = 1; rider <= race_rider_count(race); rider++)
        assert_int_equal(result_of(race, rider).status, RESULT_FINISHED);
}

static void a_follower_holds_the_wheel_on_less_power(void **state)
{
    Course *course = plain_road((RoadPlan){10000});
    Race *race = pen_create(course, 1, 1);
    RiderNumber leader = join_person(race, 300), follower = join_person(race, 290);
    tell(race, INPUT_GUN, 0);
    ride_for_s(race, 90);
    pedal_at(race, follower, 235);

    ride_for_s(race, 120);

    assert_between(gap_m(race, leader, follower), 1.8, 3);
    assert_between(race_rider(race, follower).drag_factor, 0.6, 0.7);
    assert_between(race_rider(race, follower).spare_w, 10, 35);
    assert_false(race_rider(race, follower).flags & RIDER_BRAKING);
    assert_between(race_rider(race, leader).drag_factor, 0.97, 0.99);
    race_destroy(race);
    course_destroy(course);
}

static void a_crowd_at_equal_watts_is_barely_faster_than_one_alone(void **state)
{
    Course *course = plain_road((RoadPlan){10000});
    Race *race = pen_create(course, 1, 1);
    for (int i = 0; i < 30; i++)
        join_person(race, 300);
    tell(race, INPUT_GUN, 0);
    ride_for_s(race, 100);
    double from_m = race_rider(race, 1).distance_m;
    ride_for_s(race, 100);
    assert_between((race_rider(race, 1).distance_m - from_m) / 100 * KMH_PER_MPS, 39.8, 41);
    race_destroy(race);
    course_destroy(course);
}

static void a_person_near_the_bots_level_can_sit_in_the_bunch(void **state)
{
    Course *course = builtin_course_create("lake");
    for (uint64_t seed = 1; seed <= 4; seed++) {
        Race *race = pen_create(course, 1, seed);
        join_bots(race, 20, 3.2);
        RiderNumber person = join_person(race, 240);
        tell(race, INPUT_GUN, 0);
        /* They ride as people do: easily on a wheel, and hard when it goes. */
        for (; race_phase(race) == PHASE_RACING; ride_for_s(race, 1))
            pedal_at(race, person, power_to_follow_w(race, person));
        assert_between(result_of(race, person).avg_power_w, 190, 250);
        assert_between(result_of(race, person).time_s - race_outcome(race, 10).time_s, -10, 15);
        race_destroy(race);
    }
    course_destroy(course);
}

static void a_person_who_pushes_gets_through_a_hundred_bots(void **state)
{
    Course *course = plain_road((RoadPlan){20000});
    for (uint64_t seed = 1; seed <= 3; seed++) {
        Race *race = pen_create(course, 1, seed);
        join_bots(race, 100, 3.6);
        RiderNumber person = join_person(race, 230);
        tell(race, INPUT_GUN, 0);
        for (int second = 0; second < 60; second++, ride_for_s(race, 1))
            pedal_at(race, person, power_to_follow_w(race, person));
        assert_between(race_rider(race, person).position, 70, 101);

        pedal_at(race, person, 450);
        double from_m = race_rider(race, 50).distance_m;
        int seconds = 0;
        for (; seconds < 75 &&
               (gap_ahead_m(race, person) < 15 || race_rider(race, person).position > 10);
             seconds++)
            ride_for_s(race, 1);
        assert_true(gap_ahead_m(race, person) >= 15);
        assert_between(race_rider(race, person).position, 1, 10); /* a break may be up the road */
        assert_between((race_rider(race, 50).distance_m - from_m) / seconds * KMH_PER_MPS, 38, 43);
        race_destroy(race);
    }
    course_destroy(course);
}

static void a_person_who_pushes_is_out_of_the_line_within_two_seconds(void **state)
{
    Course *course = plain_road((RoadPlan){10000});
    for (int delay_ticks = 0; delay_ticks < 30; delay_ticks += 7) {
        Race *race = pen_create(course, 1, 1);
        RiderNumber leader = join_person(race, 280), person = join_person(race, 270);
        tell(race, INPUT_GUN, 0);
        ride_for_s(race, 60);
        pedal_at(race, person, 220);
        ride_for_s(race, 40 + (double)delay_ticks / TICK_HZ);
        assert_between(gap_m(race, leader, person), 1.8, 2.6);
        assert_near(race_rider(race, person).offset_m, race_rider(race, leader).offset_m, 0.2);

        pedal_at(race, person, 450);
        ride_for_s(race, 2);
        assert_between(fabsf(race_rider(race, person).offset_m - race_rider(race, leader).offset_m),
                       0.62, 4);
        race_destroy(race);
    }
    course_destroy(course);
}

static void braking_is_given_its_reason(void **state)
{
    Course *course = plain_road((RoadPlan){3000, .width_m = 1});
    bend_road(course, 1000, 1030, 10);
    Race *race = pen_create(course, 1, 1);
    RiderNumber leader = join_person(race, 400), follower = join_person(race, 400);
    tell(race, INPUT_GUN, 0);
    int ticks[3][BRAKING_REASON_COUNT] = {0};
    while (race_rider(race, leader).distance_m < 1100) {
        race_step(race);
        for (int rider = leader; rider <= follower; rider++)
            ticks[rider][race_rider(race, rider).braking]++;
    }
    assert_between(ticks[leader][BRAKING_FOR_BEND], 60, 400);
    assert_int_equal(ticks[leader][BRAKING_FOR_RIDER], 0);
    assert_between(ticks[follower][BRAKING_FOR_RIDER], 30, 400);
    race_destroy(race);
    course_destroy(course);
}

static void a_nudge_moves_a_rider_one_line_but_never_off_the_road(void **state)
{
    Course *course = plain_road((RoadPlan){10000});
    Race *race = pen_create(course, 1, 1);
    RiderNumber rider = join_person(race, 200);
    tell(race, INPUT_GUN, 0);
    ride_for_s(race, 20);
    double from_m = race_rider(race, rider).offset_m;

    assert_true(race_apply(race, &(RaceInput){INPUT_NUDGE, rider, .nudge = -1}));
    ride_for_s(race, 3);
    assert_near(race_rider(race, rider).offset_m, from_m - 0.72, 0.02);

    for (int i = 0; i < 15; i++) {
        race_apply(race, &(RaceInput){INPUT_NUDGE, rider, .nudge = 1});
        ride_cleanly_for_s(race, 1);
    }
    assert_between(race_rider(race, rider).offset_m, 3.6, 3.7);
    race_destroy(race);
    course_destroy(course);
}

static void a_front_row_that_never_starts_blocks_nobody(void **state)
{
    Course *course = plain_road((RoadPlan){2000, .width_m = 2});
    Race *race = pen_create(course, 1, 1);
    for (int i = 0; i < 8; i++)
        join_person(race, 0);
    RiderNumber keen = join_person(race, 300);
    tell(race, INPUT_GUN, 0);

    ride_cleanly_for_s(race, 12);

    assert_int_equal(race_rider(race, keen).position, 1);
    assert_true(race_rider(race, 1).flags & RIDER_OFF_ROAD);
    assert_between(fabsf(race_rider(race, 1).offset_m), 1.3, 2);

    pedal_at(race, 1, 200);
    ride_cleanly_for_s(race, 5);
    assert_false(race_rider(race, 1).flags & RIDER_OFF_ROAD);
    race_destroy(race);
    course_destroy(course);
}

static void riders_who_lose_their_link_leave_the_road_and_come_back(void **state)
{
    Course *course = plain_road((RoadPlan){5000, .width_m = 3});
    Race *race = pen_create(course, 1, 1);
    for (int i = 0; i < 12; i++)
        join_person(race, 300);
    RiderNumber last = join_person(race, 280);
    tell(race, INPUT_GUN, 0);
    ride_cleanly_for_s(race, 60);

    for (int rider = 1; rider < last; rider++)
        tell(race, INPUT_LINK_LOST, rider);
    ride_cleanly_for_s(race, 17); /* the stand-ins have had their turn */
    assert_int_equal(race_rider(race, 1).flags & ~RIDER_BRAKING, RIDER_LINK_LOST);
    ride_cleanly_for_s(race, 18);
    assert_int_equal(race_rider(race, last).position, 1);
    assert_between(race_rider(race, last).speed_mps, 9.5, 11.5);

    for (int rider = 1; rider < last; rider++)
        pedal_at(race, rider, 200 + 10 * rider);
    ride_cleanly_for_s(race, 60);
    for (int rider = 1; rider < last; rider++)
        assert_false(race_rider(race, rider).flags & (RIDER_LINK_LOST | RIDER_OFF_ROAD));
    race_destroy(race);
    course_destroy(course);
}

static void a_big_bunch_gets_down_hairpins_on_a_road_that_narrows(void **state)
{
    Course *course = plain_road((RoadPlan){1500, -0.07});
    bend_road(course, 500, 530, 8);
    bend_road(course, 800, 830, -8);
    for (int i = 750 / 5; i < 1000 / 5; i++)
        course->samples[i].width_m = 3.5f;
    Race *race = pen_create(course, 1, 1);
    join_bots(race, 100, 3.2);
    assert_all_finish_cleanly(race, 240);
    race_destroy(race);
    course_destroy(course);
}

static void lapped_riders_are_solid_too(void **state)
{
    Course *course = builtin_course_create("velodrome");
    Race *race = pen_create(course, 6, 1);
    for (int i = 0; i < 6; i++)
        join_person(race, 40 + 10 * i);
    join_bots(race, 40, 5);
    assert_all_finish_cleanly(race, 400);
    assert_between(race_outcome(race, 0).avg_speed_kmh, 42, 55);
    race_destroy(race);
    course_destroy(course);
}

static void nobody_touches_whatever_people_do(void **state)
{
    Course *course = plain_road((RoadPlan){100, .width_m = 4, .loop = true});
    Race *race = pen_create(course, 1000, 1);
    for (int i = 0; i < 40; i++)
        join_person(race, 300);
    tell(race, INPUT_GUN, 0);
    for (unsigned turn = 0; turn < 3000; turn++) {
        unsigned draw = turn * 2654435761u >> 8;
        RiderNumber rider = 1 + draw % 40;
        if (turn % 7 == 0)
            tell(race, INPUT_LINK_LOST, rider);
        else if (turn % 2)
            race_apply(race, &(RaceInput){INPUT_NUDGE, rider, .nudge = draw & 64 ? 1 : -1});
        else
            pedal_at(race, rider, (int)(draw / 40 % 5 * 600));
        ride_cleanly_for_s(race, 0.1);
    }
    race_destroy(race);
    course_destroy(course);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_follower_holds_the_wheel_on_less_power),
        cmocka_unit_test(a_crowd_at_equal_watts_is_barely_faster_than_one_alone),
        cmocka_unit_test(a_person_near_the_bots_level_can_sit_in_the_bunch),
        cmocka_unit_test(a_person_who_pushes_gets_through_a_hundred_bots),
        cmocka_unit_test(a_person_who_pushes_is_out_of_the_line_within_two_seconds),
        cmocka_unit_test(braking_is_given_its_reason),
        cmocka_unit_test(a_nudge_moves_a_rider_one_line_but_never_off_the_road),
        cmocka_unit_test(a_front_row_that_never_starts_blocks_nobody),
        cmocka_unit_test(riders_who_lose_their_link_leave_the_road_and_come_back),
        cmocka_unit_test(a_big_bunch_gets_down_hairpins_on_a_road_that_narrows),
        cmocka_unit_test(lapped_riders_are_solid_too),
        cmocka_unit_test(nobody_touches_whatever_people_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
