/* The short cuts of a tick give the bits that the plain formulas do. */
#include "common/base/random.h"
#include "server/sim/bunch.h"
#include "tests/support/racing.h"
#include "tests/support/unit.h"

static const Air WINDY = {1.2, 3, -4, 20, 50};

static void each_lane_rides_as_physics_and_the_reserve_say(void **state)
{
    enum { RIDERS = 3 }; /* a pair, and one left over */
    Course *course = rolling_road();
    bend_road(course, 300, 330, 15);
    Bunch *bunch = bunch_create(course, &WINDY, RIDERS);
    Random random = random_stream(1, 1);
    for (int i = 0; i < RIDERS; i++) {
        bunch_add(bunch, &(Physique){60 + 9 * i, 0.3 + 0.02 * i, 220 + 30 * i, 15000});
        bunch_hold(bunch, i, i);
    }
    bunch_rank(bunch);
    for (int i = RIDERS - 1; i >= 0; i--)
        bunch_release(bunch, i, 0, true);
    while (bunch->tick < 200 * TICK_HZ) {
        Rider expected[RIDERS];
        for (int i = 0; i < RIDERS; i++) {
            Rider *rider = &bunch->riders[i];
            double power_w = rider->controls.power_w = random_between(&random, 0, 550);
            expected[i] = *rider;
            expected[i].speed_mps = bunch_speed_alone_mps(rider, &bunch->road, rider->lap_m, 1,
                                                          rider->speed_mps, power_w);
            reserve_step(&expected[i].reserve, power_w, TICK_S);
        }
        bunch_step(bunch);
        for (int i = 0; i < RIDERS; i++) {
            assert_near(bunch->riders[i].speed_mps, expected[i].speed_mps, 0);
            assert_near(bunch->riders[i].reserve.left_j, expected[i].reserve.left_j, 0);
        }
    }
    assert_true(bunch->riders[0].distance_m > 1000);
    bunch_destroy(bunch);
    course_destroy(course);
}

static Bunch *sprint_and_pull_over(const Course *course, bool are_final)
{
    Bunch *bunch = bunch_create(course, &WINDY, 1);
    Rider *rider = bunch_add(bunch, &(Physique){80, 0.3, 250, 15000});
    rider->controls.power_w = 600;
    while (bunch->tick < 20 * TICK_HZ)
        bunch_step(bunch);
    rider->controls = (Controls){.pull_over = true, .are_final = are_final};
    while (bunch->tick < 90 * TICK_HZ)
        bunch_step(bunch);
    return bunch;
}

static void a_parked_rider_is_as_one_who_was_stepped_all_along(void **state)
{
    Course *course = plain_road((RoadPlan){1000, -0.02});
    Bunch *parked = sprint_and_pull_over(course, true);
    Bunch *stepped = sprint_and_pull_over(course, false);
    assert_true(parked->parked_count == 1 && parked->awake_count == 0);
    assert_true(stepped->parked_count == 0 && stepped->awake_count == 1);
    const Rider *a = parked->riders, *b = stepped->riders;
    assert_near(a->distance_m, b->distance_m, 0);
    assert_near(a->offset_m, b->offset_m, 0);
    assert_near(a->sideways_mps, b->sideways_mps, 0);
    assert_near(a->braking_w, b->braking_w, 0);
    assert_near(a->reserve.left_j, b->reserve.left_j, 0);
    bunch_destroy(parked);
    bunch_destroy(stepped);
    course_destroy(course);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_lane_rides_as_physics_and_the_reserve_say),
        cmocka_unit_test(a_parked_rider_is_as_one_who_was_stepped_all_along),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
