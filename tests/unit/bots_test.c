/* A field of bots should look like a bike race. */
#include "common/base/maths.h"
#include "common/base/memory.h"
#include "server/courses/builtin.h"
#include "tests/support/racing.h"
#include "tests/support/unit.h"

#include <stdlib.h>

enum { BOTS = 20 };

/* What a spectator would note about one race, looking once a second. */
typedef struct {
    int looks, sheltered_looks, pulls, attacks;
    int led_s[BOTS + 1];
    double pulling_w, following_w; /* means */
    Result winner, median;
} Notes;

static Notes watch(const Course *course, uint64_t seed)
{
    Race *race = pen_create(course, 1, seed);
    join_bots(race, BOTS, 3.2);
    tell(race, INPUT_GUN, 0);
    Notes notes = {0};
    char before[BOTS + 1][RACE_STATE_SIZE] = {0};
    int pulling = 0, following = 0;
    while (race_outcome_count(race) == 0) {
        ride_for_s(race, 1);
        for (int bot = 1; bot <= BOTS; bot++) {
            RiderView view = race_rider(race, bot);
            char now[RACE_STATE_SIZE];
            race_rider_state(race, bot, now);
            bool began = strcmp(now, before[bot]) != 0;
            memcpy(before[bot], now, sizeof(now));
            notes.looks++;
            notes.sheltered_looks += view.drag_factor < 0.8;
            notes.attacks += began && strstr(now, "attack");
            if (strstr(now, "pull")) {
                notes.pulls += began;
                notes.led_s[bot]++;
                notes.pulling_w += (view.power_w - notes.pulling_w) / ++pulling;
            } else if (strstr(now, "follow")) {
                notes.following_w += (view.power_w - notes.following_w) / ++following;
            }
        }
    }
    ride_to_the_end(race);
    notes.winner = race_outcome(race, 0);
    notes.median = race_outcome(race, BOTS / 2);
    race_destroy(race);
    return notes;
}

static void on_the_flat_bots_shelter_share_the_work_attack_and_sprint(void **state)
{
    Course *course = plain_road((RoadPlan){12000});
    int attacks = 0;
    for (uint64_t seed = 1; seed <= 3; seed++) {
        Notes notes = watch(course, seed);
        assert_between((double)notes.sheltered_looks / notes.looks, 0.7, 1);
        assert_between(notes.following_w / notes.pulling_w, 0.5, 0.8);
        assert_between(notes.winner.time_s / notes.pulls, 15, 90);
        for (int bot = 1; bot <= BOTS; bot++)
            assert_between(notes.led_s[bot] / notes.winner.time_s, 0, 0.25);
        assert_between(notes.median.max_speed_kmh / notes.median.avg_speed_kmh, 1.15, 1.6);
        attacks += notes.attacks;
    }
    assert_between(attacks, 3, 30);
    course_destroy(course);
}

static void a_bunch_is_faster_than_its_riders_are_alone(void **state)
{
    Course *course = plain_road((RoadPlan){12000});
    double mean_alone_s = 0;
    for (int i = 0; i < BOTS; i++) {
        Race *alone = pen_create(course, 1, 1);
        race_apply(alone, &(RaceInput){INPUT_JOIN, 1, .entrant = race_bot(1, i, 3.2, course)});
        tell(alone, INPUT_GUN, 0);
        ride_to_the_end(alone);
        mean_alone_s += race_outcome(alone, 0).time_s / BOTS;
        assert_between(race_rider(alone, 1).reserve, 0, 0.15);
        race_destroy(alone);
    }
    assert_between(watch(course, 1).median.time_s / mean_alone_s, 0.85, 0.99);
    course_destroy(course);
}

static void a_mountain_sorts_bots_by_watts_per_kilogram(void **state)
{
    Course *course = plain_road((RoadPlan){4000, 0.08});
    Race *race = pen_create(course, 1, 1);
    join_bots(race, BOTS, 3.2);
    tell(race, INPUT_GUN, 0);
    ride_to_the_end(race);

    double wkg[BOTS], squares = 0;
    for (int i = 0; i < BOTS; i++) {
        Entrant bot = race_bot(1, i, 3.2, course);
        wkg[i] = bot.ftp_w / bot.mass_kg;
    }
    for (int i = 0; i < BOTS; i++) {
        int rank = 1;
        for (int j = 0; j < BOTS; j++)
            rank += wkg[j] > wkg[i];
        int difference = rank - result_of(race, i + 1).position;
        squares += difference * difference;
    }
    double rank_correlation = 1 - 6 * squares / (BOTS * (BOTS * BOTS - 1));
    assert_between(rank_correlation, 0.8, 1);
    race_destroy(race);
    course_destroy(course);
}

static void no_bot_does_more_work_than_its_critical_power_allows(void **state)
{
    Course *course = builtin_course_create("velodrome");
    Race *race = pen_create(course, 0, 2);
    join_bots(race, BOTS, 5);
    join_person(race, 700); /* a wheel that is too good to hold */
    tell(race, INPUT_GUN, 0);
    double debt_j[BOTS] = {0};
    Entrant bots[BOTS];
    for (int i = 0; i < BOTS; i++)
        bots[i] = race_bot(2, i, 5, course);
    while (race_phase(race) == PHASE_RACING) {
        race_step(race);
        for (int i = 0; i < BOTS; i++) {
            RiderView view = race_rider(race, i + 1);
            debt_j[i] = greater(debt_j[i] + (view.power_w - bots[i].ftp_w) / TICK_HZ, 0);
            assert_between(debt_j[i], 0, 87 * bots[i].ftp_w);
            assert_between(view.power_wkg, 0, 22);
        }
    }
    assert_false(race_outcome(race, 0).bot);
    race_destroy(race);
    course_destroy(course);
}

static void bots_do_not_wait_for_a_slow_person_on_the_front(void **state)
{
    Course *course = plain_road((RoadPlan){10000});
    Race *race = pen_create(course, 1, 1);
    RiderNumber person = join_person(race, 280);
    join_bots(race, 8, 3.2);
    tell(race, INPUT_GUN, 0);
    ride_for_s(race, 30);
    assert_int_equal(race_rider(race, person).position, 1);

    pedal_at(race, person, 125);
    ride_for_s(race, 60);
    assert_int_equal(race_rider(race, person).position, 9);
    race_destroy(race);
    course_destroy(course);
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(a, b);
}

static void the_largest_field_has_no_name_twice_and_only_possible_bodies(void **state)
{
    Course *course = plain_road((RoadPlan){1000});
    char(*names)[NAME_SIZE] = memory_zeroed(BOTS_MAX, NAME_SIZE);
    double mean_wkg = 0, lightest_kg = 100, heaviest_kg = 0;
    for (int i = 0; i < BOTS_MAX; i++) {
        race_bot_name(7, i, names[i]);
        Entrant bot = race_bot(7, i, 4, course);
        mean_wkg += bot.ftp_w / bot.mass_kg / BOTS_MAX;
        lightest_kg = lesser(lightest_kg, bot.mass_kg);
        heaviest_kg = greater(heaviest_kg, bot.mass_kg);
    }
    assert_near(mean_wkg, 4, 0.01);
    assert_between(lightest_kg, 50, 56);
    assert_between(heaviest_kg, 86, 92);
    qsort(names, BOTS_MAX, NAME_SIZE, compare_names);
    for (int i = 1; i < BOTS_MAX; i++)
        assert_string_not_equal(names[i - 1], names[i]);
    free(names);
    course_destroy(course);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(on_the_flat_bots_shelter_share_the_work_attack_and_sprint),
        cmocka_unit_test(a_bunch_is_faster_than_its_riders_are_alone),
        cmocka_unit_test(a_mountain_sorts_bots_by_watts_per_kilogram),
        cmocka_unit_test(no_bot_does_more_work_than_its_critical_power_allows),
        cmocka_unit_test(bots_do_not_wait_for_a_slow_person_on_the_front),
        cmocka_unit_test(the_largest_field_has_no_name_twice_and_only_possible_bodies),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
