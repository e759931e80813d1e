/* A gap is the time since the rider ahead passed that point. */
#include "server/race/gaps.h"
#include "tests/support/racing.h"
#include "tests/support/unit.h"

enum { RIDERS = 3, TICKS_MAX = 3600 * TICK_HZ };

typedef struct {
    Course *course;
    Race *race;
    Passings passings;
    float (*distances_m)[RIDERS]; /* by tick: the truth */
    RiderView views[RIDERS];
} Crossing;

/* 5 km up at 8%, and 5 km down. */
static int open_the_mountain(void **state)
{
    Crossing *crossing = *state = test_calloc(1, sizeof *crossing);
    Course *course = crossing->course = plain_road((RoadPlan){10000});
    for (int i = 0; i < course->sample_count; i++)
        course->samples[i].grade = i < 1000 ? 0.08F : -0.08F;
    crossing->race = pen_create(course, 1, 1);
    crossing->distances_m = test_calloc(TICKS_MAX, sizeof *crossing->distances_m);
    return 0;
}

static int close_the_mountain(void **state)
{
    Crossing *crossing = *state;
    passings_free(&crossing->passings);
    race_destroy(crossing->race);
    course_destroy(crossing->course);
    test_free(crossing->distances_m);
    test_free(crossing);
    return 0;
}

static void ride_and_measure(Crossing *crossing, int duration_s)
{
    Race *race = crossing->race;
    for (int tick = 0; tick < duration_s * TICK_HZ && race_phase(race) == PHASE_RACING; tick++) {
        race_step(race);
        gaps_extend(&crossing->passings, race);
        for (int i = 0; i < RIDERS; i++) {
            crossing->views[i] = race_rider(race, i + 1);
            crossing->distances_m[race_tick(race)][i] = (float)crossing->views[i].distance_m;
        }
    }
    gaps_measure(&crossing->passings, race, crossing->views);
}

static double true_gap_s(const Crossing *crossing, int ahead, int behind)
{
    uint32_t now = race_tick(crossing->race), tick = now;
    while (crossing->distances_m[tick][ahead] > crossing->distances_m[now][behind])
        tick--;
    return (double)(now - tick) / TICK_HZ;
}

static void it_holds_over_a_summit_and_after_the_leader_has_finished(void **state)
{
    Crossing *crossing = *state;
    Race *race = crossing->race;
    join_person(race, 280);
    join_person(race, 255);
    join_person(race, 170);
    tell(race, INPUT_GUN, 0);
    ride_and_measure(crossing, 10);
    while (!race_has_outcome(race, RIDERS)) {
        assert_true(crossing->views[0].gap_s == 0);
        for (int i = 1; i < RIDERS; i++) {
            double gap_s = race_has_outcome(race, i + 1)
                               ? result_of(race, i + 1).time_s - result_of(race, 1).time_s
                               : true_gap_s(crossing, 0, i);
            assert_near(crossing->views[i].gap_s, gap_s, 0.05 + 0.005 * gap_s);
        }
        ride_and_measure(crossing, 3);
    }
    assert_true(crossing->views[2].gap_s > 600);
    assert_between((double)crossing->passings.count, 100, 250);
}

static void whoever_comes_late_is_told_the_past(void **state)
{
    Crossing *crossing = *state;
    Race *race = crossing->race;
    for (int i = 0; i < RIDERS; i++)
        join_person(race, 280 - 25 * i);
    tell(race, INPUT_GUN, 0);
    ride_and_measure(crossing, 1400);
    Buffer bytes = {0};
    passings_write(&crossing->passings, &bytes);
    Passings told = {0};
    for (int again = 0; again < 2; again++) {
        Reader in = reader_over(bytes.data, bytes.size);
        passings_read(&told, &in);
        assert_true(reader_consumed_exactly(&in) && told.count <= crossing->passings.count);
        assert_near(passings_gap_s(&told, race_whereabouts(race, 2), race_whereabouts(race, 3)),
                    true_gap_s(crossing, 1, 2), 0.1);
    }
    Reader cut_short = reader_over(bytes.data, bytes.size - 1);
    passings_read(&told, &cut_short);
    assert_true(cut_short.failed);
    passings_free(&told);
    buffer_free(&bytes);
}

static void a_leader_who_leaves_and_other_categories_do_not_count(void **state)
{
    Crossing *crossing = *state;
    Race *race = crossing->race;
    const int watts[RIDERS] = {400, 300, 200}, categories[RIDERS] = {1, 1, 2};
    for (int i = 0; i < RIDERS; i++)
        race_apply(race, &(RaceInput){INPUT_GATE, join_person(race, watts[i]),
                                      .gate = {.category = categories[i]}});
    tell(race, INPUT_GUN, 0);
    ride_and_measure(crossing, 200);
    assert_true(crossing->views[1].gap_s > 30 && crossing->views[2].gap_s == 0);
    tell(race, INPUT_LEAVE, 1);
    ride_and_measure(crossing, 1);
    assert_true(crossing->views[1].gap_s == 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(it_holds_over_a_summit_and_after_the_leader_has_finished,
                                        open_the_mountain, close_the_mountain),
        cmocka_unit_test_setup_teardown(whoever_comes_late_is_told_the_past, open_the_mountain,
                                        close_the_mountain),
        cmocka_unit_test_setup_teardown(a_leader_who_leaves_and_other_categories_do_not_count,
                                        open_the_mountain, close_the_mountain),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
