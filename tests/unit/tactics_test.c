/* What bots do about the wind, the road, and the people among them. */
#include "common/base/maths.h"
#include "common/base/memory.h"
#include "server/courses/builtin.h"
#include "tests/support/racing.h"
#include "tests/support/unit.h"

#include <math.h>

static int count_doing(const Race *race, const char *what)
{
    int count = 0;
    for (int rider = 1; rider <= race_rider_count(race); rider++) {
        char path[RACE_STATE_SIZE];
        race_rider_state(race, rider, path);
        count += strstr(path, what) != NULL;
    }
    return count;
}

static Race *start(const Setup *setup, const Course *course, int person_w)
{
    RaceOptions options = race_options_for(setup, course, setup->bots + 1);
    Race *race = race_create(&options, NULL);
    for (int i = 0; i < setup->bots; i++)
        race_apply(race, &(RaceInput){INPUT_JOIN, i + 1, .entrant = race_bot(setup, i, course)});
    if (person_w)
        join_person(race, person_w);
    tell(race, INPUT_GUN, 0);
    return race;
}

static void assert_all_are_used(const char *const *paths, int count, Setup setup, int seeds)
{
    Course *course = builtin_course_create("island");
    bool seen[32] = {0};
    for (setup.seed = 1; setup.seed <= (uint64_t)seeds && memchr(seen, false, count);
         setup.seed++) {
        Race *race = start(&setup, course, 0);
        for (; race_phase(race) == PHASE_RACING; ride_for_s(race, 1))
            for (int i = 0; i < count; i++)
                seen[i] = seen[i] || count_doing(race, paths[i]);
        race_destroy(race);
    }
    for (int i = 0; i < count; i++)
        if (!seen[i])
            fail_msg("no bot was ever in %s", paths[i]);
    course_destroy(course);
}

static void racers_use_every_tactic(void **state)
{
    static const char *const paths[] = {
        "bunch/follow",   "bunch/move_up",     "turn/pull",        "turn/chase",
        "turn/swing_off", "turn/come_through", "attack/press_on",  "bridge/ride_across",
        "answer/go_with", "alone/give_up",     "alone/time_trial", "alone/chase_on",
        "gap/go_round",   "gap/crack",         "close_gap",        "position/move_up",
        "finish/sprint",  "take_bottle"};
    assert_all_are_used(paths, COUNT_OF(paths), (Setup){.bots = 20, .weather = WEATHER_DEFAULT},
                        12);
}

static void bots_sprint_for_a_prime(void **state)
{
    Course *course = plain_road((RoadPlan){12000});
    double passing_mps[2] = {0};
    for (int race_number = 0; race_number < 2 * 6; race_number++) {
        bool is_prime = race_number % 2;
        RaceOptions options = {
            course,
            1 + race_number / 2,
            1,
            20,
            {1.225, .temperature_c = 15},
            .lines = {.count = 1, .items = {{is_prime ? LINE_SPRINT : LINE_SPLIT, 1500}}}};
        Race *race = race_create(&options, NULL);
        join_bots(race, 20, 3.2);
        tell(race, INPUT_GUN, 0);
        RiderView front = {0};
        for (; front.distance_m < 1500; race_step(race))
            for (int rider = 1; rider <= 20; rider++)
                front = race_rider(race, rider).position == 1 ? race_rider(race, rider) : front;
        passing_mps[is_prime] += front.speed_mps / 6;
        race_destroy(race);
    }
    assert_between(passing_mps[1] - passing_mps[0], 1, 5);
    course_destroy(course);
}

static int place_of_400_w_from_the_back_after_20_s(double length_m)
{
    Course *course = plain_road((RoadPlan){length_m});
    Race *race = pen_create(course, 1, 1);
    join_bots(race, 20, 3.2);
    RiderNumber person = join_person(race, 400);
    tell(race, INPUT_GUN, 0);
    ride_for_s(race, 20);
    int place = race_rider(race, person).position;
    race_destroy(race);
    course_destroy(course);
    return place;
}

static void bots_fight_for_the_start_of_a_short_race_only(void **state)
{
    assert_between(place_of_400_w_from_the_back_after_20_s(4000), 8, 21);
    assert_between(place_of_400_w_from_the_back_after_20_s(20000), 1, 3);
}

static void paper_riders_use_every_node(void **state)
{
    static const char *const paths[] = {
        "move/forward",    "accelerate", "decelerate",    "overtake/chase", "fatigue/chase",
        "fatigue/give_up", "road/bends", "road/straight", "energy/hold",    "energy/slow",
        "drink/brake",     "drink/stop", "sprint"};
    Setup setup = {.bots = 7, .level = 2, .model = MODEL_PAPER, .weather = {25, 50}};
    assert_all_are_used(paths, COUNT_OF(paths), setup, 1);
}

static void a_small_group_forms_an_echelon_away_from_the_wind(void **state)
{
    Course *course = plain_road((RoadPlan){20000});
    for (int side = -1; side <= 1; side += 2) {
        Setup setup = {.bots = 5, .seed = 1, .weather = {20, 50, 5, side > 0 ? 270 : 90}};
        Race *race = start(&setup, course, 0);
        ride_for_s(race, 60);
        double leeward_m[5] = {0}, drag_factor = 0;
        for (int second = 0; second < 200; second++, ride_for_s(race, 1)) {
            for (int rider = 1; rider <= setup.bots; rider++) {
                RiderView view = race_rider(race, rider);
                leeward_m[view.position - 1] += side * view.offset_m / 200.0;
                drag_factor += view.position > 1 ? view.drag_factor / 800.0 : 0;
            }
        }
        assert_between(leeward_m[0], -3.7, -1.5);
        assert_true(leeward_m[0] + 0.5 < leeward_m[1] && leeward_m[1] + 0.5 < leeward_m[2]);
        assert_between(drag_factor, 0.4, 0.8);
        race_destroy(race);
    }
    course_destroy(course);
}

static void bots_move_up_before_a_climb(void **state)
{
    Course *course = plain_road((RoadPlan){6000});
    for (int i = 3000 / 5; i < 4000 / 5; i++)
        course->samples[i].grade = 0.06F;
    Race *race = start(&(Setup){.bots = 30, .seed = 1, .weather = WEATHER_DEFAULT}, course, 0);
    int early = 0, late = 0;
    for (; !count_doing(race, "climb"); ride_for_s(race, 1))
        *(race_rider(race, 1).distance_m < 1800 ? &early : &late) += count_doing(race, "position/");
    assert_int_equal(early, 0);
    assert_between(late, 20, 1000);
    race_destroy(race);
    course_destroy(course);
}

typedef struct {
    int peace_s; /* until the first attack */
    int bots_pull_s, person_leads_s;
} Cooperation;

/* A person follows the wheels, and at the front either pulls for 30 s or sits up at once. */
static void ride_with(const Course *course, uint64_t seed, bool pulls, Cooperation *company)
{
    Setup setup = {.bots = 4, .seed = seed, .weather = WEATHER_DEFAULT};
    Race *race = start(&setup, course, 240);
    RiderNumber person = setup.bots + 1;
    bool drops_back = false;
    for (int led_s = 0; race_tick(race) < 900 * TICK_HZ && !count_doing(race, "attack/jump");
         ride_for_s(race, 1)) {
        int position = race_rider(race, person).position;
        led_s = position == 1 ? led_s + 1 : 0;
        drops_back = position < (pulls ? 4 : 2) && (drops_back || led_s > (pulls ? 30 : 0));
        int power_w = led_s ? 310 : power_to_follow_w(race, person);
        pedal_at(race, person, !drops_back ? power_w : pulls ? 170 : 100);
        company->peace_s++;
        company->person_leads_s += position == 1;
        company->bots_pull_s += count_doing(race, "turn/pull") > 0;
    }
    race_destroy(race);
}

static void bots_work_with_a_person_who_pulls_and_attack_one_who_sits_on(void **state)
{
    Course *course = plain_road((RoadPlan){30000});
    Cooperation worker = {0}, passenger = {0};
    for (uint64_t seed = 1; seed <= 20; seed++) {
        ride_with(course, seed, true, &worker);
        ride_with(course, seed, false, &passenger);
    }
    assert_between((double)worker.person_leads_s / worker.peace_s, 0.1, 0.4);
    assert_between((double)worker.bots_pull_s / worker.peace_s, 0.6, 0.9);
    assert_between((double)passenger.peace_s / worker.peace_s, 0, 0.6);
    course_destroy(course);
}

static void bots_make_way_for_a_sprinting_person(void **state)
{
    Course *course = plain_road((RoadPlan){20000, .width_m = 5});
    for (uint64_t seed = 1; seed <= 4; seed++) {
        Race *race =
            start(&(Setup){.bots = 30, .seed = seed, .weather = WEATHER_DEFAULT}, course, 200);
        ride_for_s(race, 40);
        assert_between(race_rider(race, 31).position, 15, 31);
        pedal_at(race, 31, 900);
        double unused_j = 0;
        for (int tick = 0; tick < 20 * TICK_HZ; tick++, race_step(race))
            unused_j += race_rider(race, 31).spare_w / TICK_HZ;
        assert_int_equal(race_rider(race, 31).position, 1);
        assert_between(unused_j / (900 * 20), 0, 0.25);
        race_destroy(race);
    }
    course_destroy(course);
}

static void
bots_wait_for_a_slow_person_only_when_asked_and_lift_their_pace_when_caught(void **state)
{
    Course *course = plain_road((RoadPlan){30000});
    for (int model = 0; model < MODEL_COUNT; model++) {
        for (int waits = 0; waits < 2; waits++) {
            Setup setup = {.bots = 6,
                           .seed = 1,
                           .model = model,
                           .bots_wait = waits,
                           .weather = WEATHER_DEFAULT};
            Race *race = start(&setup, course, 110);
            ride_for_s(race, 600);
            double lead_m = 0;
            for (int bot = 1; bot <= setup.bots; bot++)
                lead_m = greater(lead_m,
                                 race_rider(race, bot).distance_m - race_rider(race, 7).distance_m);
            assert_between(lead_m, waits ? 30 : 1000, waits ? 250 : INFINITY);

            pedal_at(race, 7, 600);
            int lifts = 0;
            for (int second = 0; second < 60; second++, ride_for_s(race, 1))
                lifts += count_doing(race, "lift_pace");
            assert_int_equal(lifts > 0, waits);
            race_destroy(race);
        }
    }
    course_destroy(course);
}

static void a_race_over_a_time_is_won_by_the_furthest(void **state)
{
    Course *course = builtin_course_create("velodrome");
    Setup setup = {.bots = 5, .minutes = 3, .seed = 1, .weather = WEATHER_DEFAULT};
    Race *race = start(&setup, course, 90);
    ride_for_s(race, 175);
    assert_int_equal(count_doing(race, "finish/sprint"), setup.bots);
    ride_to_the_end(race);
    assert_int_equal(race_tick(race), 180 * TICK_HZ);
    for (int i = 0; i <= setup.bots; i++) {
        Result result = race_outcome(race, i);
        assert_true(result_of(race, result.rider).position == i + 1 && result.time_s == 180);
        assert_true(i == 0 || result.distance_m < race_outcome(race, i - 1).distance_m);
    }
    assert_false(race_outcome(race, setup.bots).bot);
    race_destroy(race);
    course_destroy(course);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(racers_use_every_tactic),
        cmocka_unit_test(bots_sprint_for_a_prime),
        cmocka_unit_test(bots_fight_for_the_start_of_a_short_race_only),
        cmocka_unit_test(paper_riders_use_every_node),
        cmocka_unit_test(a_small_group_forms_an_echelon_away_from_the_wind),
        cmocka_unit_test(bots_move_up_before_a_climb),
        cmocka_unit_test(bots_work_with_a_person_who_pulls_and_attack_one_who_sits_on),
        cmocka_unit_test(bots_make_way_for_a_sprinting_person),
        cmocka_unit_test(
            bots_wait_for_a_slow_person_only_when_asked_and_lift_their_pace_when_caught),
        cmocka_unit_test(a_race_over_a_time_is_won_by_the_furthest),
    };
    return cmocka_run_group_tests_name("tactics", tests, NULL, NULL);
}
