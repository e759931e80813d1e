/* One rider's forces, air, bends and fatigue. */
#include "common/base/maths.h"
#include "common/base/memory.h"
#include "server/sim/bunch.h"
#include "server/sim/draft.h"
#include "tests/support/racing.h"
#include "tests/support/unit.h"

/* Roots of the power equation of Martin et al. 1998, found apart from this code. */
static const struct {
    const char *name;
    double power_w, mass_kg, drag_area_m2, rolling_resistance, grade, headwind_mps, density_kgm3;
    double efficiency, speed_kmh;
} STEADY[] = {
    {"flat 50w", 50, 83, 0.3, 0.004, 0, 0, 1.225, 0.976, 19.642},
    {"flat 100w", 100, 83, 0.3, 0.004, 0, 0, 1.225, 0.976, 26.299},
    {"flat 200w", 200, 83, 0.3, 0.004, 0, 0, 1.225, 0.976, 34.384},
    {"flat 300w", 300, 83, 0.3, 0.004, 0, 0, 1.225, 0.976, 39.940},
    {"flat 400w", 400, 83, 0.3, 0.004, 0, 0, 1.225, 0.976, 44.320},
    {"flat 1200w", 1200, 83, 0.3, 0.004, 0, 0, 1.225, 0.976, 65.202},
    {"flat light", 200, 58, 0.25, 0.004, 0, 0, 1.225, 0.976, 37.055},
    {"flat heavy", 300, 118, 0.36, 0.004, 0, 0, 1.225, 0.976, 37.050},
    {"flat upright", 150, 83, 0.45, 0.004, 0, 0, 1.225, 0.976, 27.240},
    {"flat tt", 300, 83, 0.22, 0.004, 0, 0, 1.225, 0.976, 43.981},
    {"flat draft 64pct", 200, 83, 0.192, 0.004, 0, 0, 1.225, 0.976, 39.387},
    {"cobbles", 300, 83, 0.3, 0.0065, 0, 0, 1.225, 0.976, 38.819},
    {"dirt", 300, 83, 0.3, 0.016, 0, 0, 1.225, 0.976, 34.624},
    {"no drivetrain loss", 300, 83, 0.3, 0.004, 0, 0, 1.225, 1, 40.295},
    {"hot humid", 300, 83, 0.3, 0.004, 0, 0, 1.129, 0.976, 40.986},
    {"altitude 2000m", 300, 83, 0.3, 0.004, 0, 0, 1.007, 0.976, 42.495},
    {"headwind 5", 300, 83, 0.3, 0.004, 0, 5, 1.225, 0.976, 29.444},
    {"tailwind 5", 300, 83, 0.3, 0.004, 0, -5, 1.225, 0.976, 52.122},
    {"tailwind faster than rider", 100, 83, 0.3, 0.004, 0.05, -8, 1.225, 0.976, 9.138},
    {"climb 2", 300, 83, 0.3, 0.004, 0.02, 0, 1.225, 0.976, 31.242},
    {"climb 5", 300, 83, 0.3, 0.004, 0.05, 0, 1.225, 0.976, 20.937},
    {"climb 10", 300, 83, 0.3, 0.004, 0.1, 0, 1.225, 0.976, 12.188},
    {"climb 20", 300, 83, 0.3, 0.004, 0.2, 0, 1.225, 0.976, 6.446},
    {"descent 3", 200, 83, 0.3, 0.004, -0.03, 0, 1.225, 0.976, 49.435},
    {"coast 5", 0, 83, 0.3, 0.004, -0.05, 0, 1.225, 0.976, 50.838},
    {"coast 10", 0, 83, 0.3, 0.004, -0.1, 0, 1.225, 0.976, 73.389},
    {"alpe 3.75wkg", 262.5, 78, 0.35, 0.004, 0.081, 0, 1.06, 0.976, 13.639},
    {"alpe 6.0wkg", 420, 78, 0.35, 0.004, 0.081, 0, 1.06, 0.976, 20.733},
    {"hour record 2015", 440, 82, 0.19, 0.0025, 0, 0, 1.175, 0.98, 54.550},
    {"martin example steady", 211, 90, 0.2565, 0.0032, 0.003, 2.546, 1.2234, 0.976, 30.105},
    {"paper velodrome", 450, 78, 0.19, 0.002, 0, 0, 1.177, 0.976, 55.194},
    {"paper road 50kmh", 540, 78, 0.3, 0.004, 0, 0, 1.177, 0.976, 50.056},
};

static void a_ride_from_rest_settles_at_the_published_speed(void **state)
{
    for (size_t i = 0; i < COUNT_OF(STEADY); i++) {
        Course *course = plain_road((RoadPlan){10000, STEADY[i].grade});
        Air air = {STEADY[i].density_kgm3, .wind_north_mps = -STEADY[i].headwind_mps};
        Bunch *bunch = bunch_create(course, &air, 1);
        road_set_rolling_resistance(&bunch->road, STEADY[i].rolling_resistance);
        Rider *rider =
            bunch_add(bunch, &(Physique){STEADY[i].mass_kg, STEADY[i].drag_area_m2, 1, 1});
        rider->controls.power_w = STEADY[i].power_w * STEADY[i].efficiency / DRIVETRAIN_EFFICIENCY;

        while (bunch->tick < 400 * TICK_HZ)
            bunch_step(bunch);

        Resistance load = rider_load(rider, &bunch->road, 1);
        double solved_mps = physics_steady_speed_mps(&load, rider->controls.power_w);
        assert_near(rider->speed_mps * KMH_PER_MPS, STEADY[i].speed_kmh, 0.005);
        assert_near(solved_mps * KMH_PER_MPS, STEADY[i].speed_kmh, 0.005);
        bunch_destroy(bunch);
        course_destroy(course);
    }
}

static void speeding_up_takes_power_for_the_wheels_too(void **state)
{
    /* The worked example of Martin et al.: 8.28 to 8.45 m/s in 56.42 s, measured at 213 W. */
    Resistance load = {90, 0.2565, 1.2234, 2.546, physics_weight_share(0.003, 0.0032)};
    assert_near(physics_power_w(&load, 471.8 / 56.42, 0.17 / 56.42), 213.4, 0.3);
    double extra_w = physics_power_w(&load, 10, 1) - physics_power_w(&load, 10, 0);
    assert_near(extra_w * DRIVETRAIN_EFFICIENCY / 10, 91.45, 0.01);
}

static void a_rider_can_start_on_any_slope_and_never_rolls_back(void **state)
{
    Resistance wall = {83, 0.3, 1.225, 0, physics_weight_share(0.35, 0.004)};
    assert_true(physics_next_speed_mps(&wall, 0, 0) == 0);
    assert_between(physics_next_speed_mps(&wall, 0, 400) * TICK_HZ, 2, 2.5);
}

static void hot_damp_or_high_air_is_thin(void **state)
{
    assert_near(air_density_kgm3(15, 0, 0), 1.225, 0.001);
    assert_near(air_density_kgm3(35, 70, 0), 1.129, 0.001);
    assert_near(air_density_kgm3(15, 50, 2000), 0.957, 0.001);
}

static void wind_has_a_direction_and_stays_outdoors(void **state)
{
    Course *north = plain_road((RoadPlan){1000});
    Air air = air_over_course(&(Weather){20, 50, 10, 60}, north);
    Road road = road_build(north, &air);
    assert_near(road_at(&road, 500)->headwind_mps, 5, 0.001);
    assert_near(road_at(&road, 500)->crosswind_mps, -8.66, 0.001);

    north->indoor = true;
    air = air_over_course(&(Weather){20, 50, 10, 60}, north);
    assert_true(air.wind_east_mps == 0 && air.wind_north_mps == 0);
    road_free(&road);
    course_destroy(north);
}

static void banking_helps_only_if_it_leans_into_the_bend(void **state)
{
    assert_near(road_corner_speed_mps(1 / 25.0, 0, false), 10, 0.001);
    assert_near(road_corner_speed_mps(-1 / 25.0, 0, false), 10, 0.001);
    assert_between(road_corner_speed_mps(1 / 25.0, 0.9, false), 22, 23);
    assert_between(road_corner_speed_mps(-1 / 25.0, -0.9, false), 22, 23);
    assert_between(road_corner_speed_mps(1 / 25.0, -0.1, false), 8, 9);
}

static void rain_slows_a_bend_but_not_under_a_roof(void **state)
{
    Course *course = plain_road((RoadPlan){2000});
    Weather rain = WEATHER_DEFAULT;
    rain.sky = SKY_RAIN;
    assert_true(air_over_course(&rain, course).is_raining);
    course->indoor = true;
    assert_false(air_over_course(&rain, course).is_raining);
    assert_between(road_corner_speed_mps(1 / 25.0, 0, true), 8.3, 8.4);
    course_destroy(course);
}

static void a_rider_brakes_before_a_hairpin_not_in_it(void **state)
{
    Course *course = plain_road((RoadPlan){2000, -0.08});
    bend_road(course, 1000, 1030, 9);
    Race *race = pen_create(course, 1, 1);
    RiderNumber rider = join_person(race, 200);
    tell(race, INPUT_GUN, 0);

    bool braked = false;
    for (RiderView before = {0}, now = {0}; now.distance_m < 1030; before = now) {
        race_step(race);
        now = race_rider(race, rider);
        braked |= now.flags & RIDER_BRAKING;
        assert_between((before.speed_mps - now.speed_mps) * TICK_HZ, -3.5, 4.01);
        if (now.distance_m < 900)
            assert_false(braked);
        if (now.distance_m > 1000)
            assert_between(now.speed_mps, 5.9, 6.3);
    }
    assert_true(braked);
    race_destroy(race);
    course_destroy(course);
}

/* Behind a line of riders in the middle of the road, each with this gap to the next. */
static double factor_behind(int count, double gap_m, double offset_m, double wake_slope)
{
    Nearby ahead = {count};
    for (int i = 0; i < count; i++)
        ahead.gap_m[i] = gap_m + i * (RIDER_LENGTH_M + gap_m);
    ahead.gap_m[count] = FAR_M;
    Wakes wakes;
    draft_find_wakes(&ahead, wake_slope, &wakes);
    return draft_factor(&wakes, offset_m);
}

static void shelter_grows_down_a_line_and_fades_with_the_gap(void **state)
{
    const double by_place[] = {0.64, 0.51, 0.46, 0.43};
    for (int i = 0; i < 4; i++)
        assert_near(factor_behind(i + 1, 0.15, 0, 0), by_place[i], 0.01);
    assert_near(factor_behind(1, 10, 0, 0), 0.87, 0.01);
    assert_near(factor_behind(1, 0.15, 1.5, 0), 1, 0.001);
}

static void in_a_crosswind_shelter_lies_downwind(void **state)
{
    assert_between(factor_behind(1, 0.2, 0, 0.5), 0.99, 1);
    assert_near(factor_behind(1, 0.2, 1, 0.5), 0.64, 0.01);
}

static void the_reserve_drains_above_threshold_and_refills_ever_more_slowly(void **state)
{
    Reserve reserve = {250, 20000, 20000};
    for (int tick = 0; tick < 100 * TICK_HZ; tick++)
        reserve_step(&reserve, 400, TICK_S);
    assert_near(reserve.left_j, 5000, 1);
    for (int tick = 0; tick < 200 * TICK_HZ; tick++)
        reserve_step(&reserve, 150, TICK_S);
    assert_near(reserve.left_j, 20000 - 15000 / 2.71828, 5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ride_from_rest_settles_at_the_published_speed),
        cmocka_unit_test(speeding_up_takes_power_for_the_wheels_too),
        cmocka_unit_test(a_rider_can_start_on_any_slope_and_never_rolls_back),
        cmocka_unit_test(hot_damp_or_high_air_is_thin),
        cmocka_unit_test(wind_has_a_direction_and_stays_outdoors),
        cmocka_unit_test(banking_helps_only_if_it_leans_into_the_bend),
        cmocka_unit_test(rain_slows_a_bend_but_not_under_a_roof),
        cmocka_unit_test(a_rider_brakes_before_a_hairpin_not_in_it),
        cmocka_unit_test(shelter_grows_down_a_line_and_fades_with_the_gap),
        cmocka_unit_test(in_a_crosswind_shelter_lies_downwind),
        cmocka_unit_test(the_reserve_drains_above_threshold_and_refills_ever_more_slowly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
