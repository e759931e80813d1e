/* What rides for a person whose link is lost. */
#include "common/base/maths.h"
#include "common/base/memory.h"
#include "common/base/random.h"
#include "tests/support/racing.h"
#include "tests/support/unit.h"

#include <math.h>
#include <stdio.h>

enum { FTP_W = 240 };

static bool is_stood_in_for(const Race *race, RiderNumber rider)
{
    return race_rider(race, rider).flags & RIDER_STAND_IN;
}

/* Gives the seconds that the stand-in rode, and the most that it gave. */
static double cut_for_s(Race *race, RiderNumber rider, double duration_s, double *most_w)
{
    int ticks = 0;
    *most_w = 0;
    assert_true(tell(race, INPUT_LINK_LOST, rider));
    for (int tick = 0; tick < duration_s * TICK_HZ; tick++) {
        ticks += is_stood_in_for(race, rider);
        race_step(race);
        *most_w = greater(*most_w, race_rider(race, rider).power_w);
    }
    return (double)ticks / TICK_HZ;
}

static void it_rides_15_s_at_a_time_and_30_s_a_race_and_the_result_says_so(void **state)
{
    Course *course = plain_road((RoadPlan){2500});
    Race *race = pen_create(course, 1, 1);
    RiderNumber rider = join_person(race, 200);
    tell(race, INPUT_GUN, 0);
    const double cuts_s[] = {20, 10, 10, 10}, ridden_s[] = {15, 10, 5, 0};
    for (size_t i = 0; i < COUNT_OF(cuts_s); i++) {
        double most_w;
        ride_for_s(race, 31);
        assert_near(cut_for_s(race, rider, cuts_s[i], &most_w), ridden_s[i], 1e-9);
        assert_near(most_w, ridden_s[i] ? 200 : 0, 0.01);
        assert_near(race_rider(race, rider).power_w, ridden_s[i] == cuts_s[i] ? 200 : 0, 0.01);
        pedal_at(race, rider, 200);
    }
    ride_to_the_end(race);
    assert_int_equal(result_of(race, rider).stand_in_count, 3);
    assert_near(result_of(race, rider).stand_in_s, 30, 1e-9);
    race_destroy(race);
    course_destroy(course);
}

static void it_gives_the_lower_of_ftp_and_the_last_30_s(void **state)
{
    const struct {
        int earlier_w, last_3_s_w;
        double most_w;
    } cases[] = {{400, 400, FTP_W}, {100, 1000, 190}, {0, 0, 0}};
    Course *course = plain_road((RoadPlan){5000});
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Race *race = pen_create(course, 1, 1);
        RiderNumber rider = join_person(race, cases[i].earlier_w);
        tell(race, INPUT_GUN, 0);
        ride_for_s(race, 60);
        pedal_at(race, rider, cases[i].last_3_s_w);
        ride_for_s(race, 3);
        double most_w;
        cut_for_s(race, rider, 10, &most_w);
        assert_near(most_w, cases[i].most_w, 0.01);
        tell(race, INPUT_LINK_BACK, rider);
        assert_near(race_rider(race, rider).power_w, 0, 0);
        race_destroy(race);
    }
    course_destroy(course);
}

static void it_holds_a_wheel_and_does_not_pass_when_that_slows(void **state)
{
    Course *course = plain_road((RoadPlan){5000});
    for (int leader_w = 120; leader_w <= 280; leader_w += 160) {
        Race *race = pen_create(course, 1, 1);
        RiderNumber leader = join_person(race, 280), rider = join_person(race, 200);
        tell(race, INPUT_GUN, 0);
        for (int tenth = 0; tenth < 1200; tenth++) {
            pedal_at(race, rider, gap_ahead_m(race, rider) > 1 && tenth > 20 ? 330 : 225);
            ride_for_s(race, 0.1);
        }
        assert_between(gap_ahead_m(race, rider), 0, 2);
        pedal_at(race, leader, leader_w);
        double most_w;
        cut_for_s(race, rider, 15, &most_w);
        assert_between(gap_ahead_m(race, rider), -1.8, 2);
        assert_int_equal(race_rider(race, rider).position, 2);
        race_destroy(race);
    }
    course_destroy(course);
}

/* At threshold, the most that a stand-in can match. A cut at 0 s is none. */
static int place_of(const Course *course, uint64_t seed, double cut_at_s)
{
    Race *race = pen_create(course, 1, seed);
    Random rivals = random_stream(seed, 2);
    join_bots(race, 2, 2);
    for (int i = 0; i < 5; i++)
        join_person(race, (int)random_between(&rivals, 210, 270));
    RiderNumber rider = join_person(race, FTP_W);
    tell(race, INPUT_GUN, 0);
    if (cut_at_s > 0) {
        ride_for_s(race, cut_at_s);
        tell(race, INPUT_LINK_LOST, rider);
        ride_for_s(race, 10);
        pedal_at(race, rider, FTP_W);
    }
    while (!race_has_outcome(race, rider))
        race_step(race);
    int place = result_of(race, rider).position;
    race_destroy(race);
    return place;
}

static void over_200_seeds_cutting_the_cable_places_no_better(void **state)
{
    enum { SEEDS = 200 };
    Course *course = plain_road((RoadPlan){1200});
    Random random = random_stream(1, 1);
    double connected = 0, cut = 0;
    for (int seed = 1; seed <= SEEDS; seed++) {
        connected += place_of(course, seed, 0) / (double)SEEDS;
        cut += place_of(course, seed, random_between(&random, 30, 115)) / (double)SEEDS;
    }
    printf("mean place of 8: %.2f connected, %.2f with the cable cut\n", connected, cut);
    assert_between(connected, 2, 7); /* so that there is room to do better */
    assert_between(cut, connected, 8);
    course_destroy(course);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_rides_15_s_at_a_time_and_30_s_a_race_and_the_result_says_so),
        cmocka_unit_test(it_gives_the_lower_of_ftp_and_the_last_30_s),
        cmocka_unit_test(it_holds_a_wheel_and_does_not_pass_when_that_slows),
        cmocka_unit_test(over_200_seeds_cutting_the_cable_places_no_better),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
