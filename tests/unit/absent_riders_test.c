/* A race whose people have gone: those carried over the line, and the bots that are left. */
#include "common/base/memory.h"
#include "tests/support/racing.h"
#include "tests/support/simulated_runner.h"
#include "tests/support/unit.h"

enum { GONE = 1, STAYER };
enum { UNCLAIMED = RIDER_FINISHED | RIDER_LINK_LOST | RIDER_STAND_IN };

/* Downhill, so that anybody coasts home. GONE is the fastest. */
static SimulatedRunner start(int duration_s)
{
    Course *course = plain_road((RoadPlan){duration_s ? 5000 : 900, -0.05});
    SimulatedRunner runner =
        simulated_open(course, (RaceOptions){.capacity = 4, .duration_s = duration_s});
    simulated_join(&runner, race_person(&(Body){110, 170, 400}, course));
    simulated_join(&runner, race_person(&(Body){50, 200, 100}, course));
    simulated_tell(&runner, INPUT_GUN, 0);
    return runner;
}

static void beat(SimulatedRunner *runner, bool is_gone_heard)
{
    if (runner->beats % 6 == 0 && is_gone_heard)
        simulated_pedal(runner, GONE, 400, (uint32_t)simulated_ms(runner));
    if (runner->beats % 6 == 0)
        simulated_pedal(runner, STAYER, 20, (uint32_t)simulated_ms(runner));
    simulated_beat(runner);
}

static void wait_s(SimulatedRunner *runner, double duration_s)
{
    for (int i = 0; i < duration_s * TICK_HZ; i++)
        beat(runner, false);
}

/* Returns when the line was crossed. */
static double cross_silent_from_s(SimulatedRunner *runner, double silent_s)
{
    while (!(race_rider(runner->race, GONE).flags & RIDER_FINISHED))
        beat(runner, race_tick(runner->race) < silent_s * TICK_HZ);
    return race_whereabouts(runner->race, GONE).time_s;
}

static void whoever_does_not_come_back_is_a_dnf_and_gives_up_their_place(void **state)
{
    for (int duration_s = 0; duration_s <= 60; duration_s += 60) {
        SimulatedRunner runner = start(duration_s);
        cross_silent_from_s(&runner, 20);
        wait_s(&runner, RACE_CLAIM_S - 1);
        assert_int_equal(race_rider(runner.race, GONE).flags & UNCLAIMED, UNCLAIMED);
        assert_false(race_has_outcome(runner.race, GONE));
        assert_int_equal(race_phase(runner.race), PHASE_RACING);
        assert_int_equal(race_rider(runner.race, STAYER).position, 2);
        wait_s(&runner, 2);
        assert_int_equal(race_phase(runner.race), PHASE_OVER);
        assert_int_equal(result_of(runner.race, GONE).status, RESULT_DNF);
        assert_int_equal(result_of(runner.race, STAYER).position, 1);
        assert_int_equal(race_rider(runner.race, STAYER).position, 1);
        simulated_close(&runner);
    }
}

static void whoever_comes_back_in_time_has_the_finish_that_they_were_carried_to(void **state)
{
    for (int way = 0; way < 4; way++) {
        SimulatedRunner runner = start(way < 2 ? 0 : 60);
        double crossed_s = cross_silent_from_s(&runner, 20);
        double crossed_m = race_whereabouts(runner.race, GONE).distance_m;
        wait_s(&runner, RACE_CLAIM_S - 1);
        if (way % 2)
            simulated_tell(&runner, INPUT_LINK_BACK, GONE);
        else
            simulated_pedal(&runner, GONE, 0, 0);
        Result result = result_of(runner.race, GONE);
        assert_true(result.status == RESULT_FINISHED && result.position == 1);
        assert_true(result.time_s == crossed_s && result.distance_m == crossed_m);
        assert_int_equal(race_rider(runner.race, GONE).flags & UNCLAIMED, RIDER_FINISHED);
        assert_int_equal(race_phase(runner.race), PHASE_OVER);
        simulated_close(&runner);
    }
}

static void the_last_10_s_count_from_the_last_word_and_need_no_claim(void **state)
{
    const double silent_s[] = {49.5, 50.5, 59};
    for (size_t i = 0; i < COUNT_OF(silent_s); i++) {
        SimulatedRunner runner = start(60);
        cross_silent_from_s(&runner, silent_s[i]);
        assert_int_equal(result_of(runner.race, GONE).status, i ? RESULT_FINISHED : 0);
        simulated_close(&runner);
    }
}

static void a_scaled_race_does_not_outrun_a_lost_link(void **state)
{
    for (int way = 0; way < 4; way++) {
        SimulatedRunner runner = start(way % 2 ? 60 : 0);
        runner.time_scale = way < 2 ? 50 : 300;
        cross_silent_from_s(&runner, 20);
        assert_false(race_has_outcome(runner.race, GONE));
        wait_s(&runner, 10);
        assert_int_equal(result_of(runner.race, GONE).status, RESULT_DNF);
        assert_int_equal(result_of(runner.race, STAYER).status, RESULT_FINISHED);
        simulated_close(&runner);
    }
}

static void a_link_that_returns_without_watts_and_goes_again_is_still_a_long_absence(void **state)
{
    SimulatedRunner runner = start(60);
    while (race_tick(runner.race) < 54 * TICK_HZ)
        beat(&runner, race_tick(runner.race) < 20 * TICK_HZ);
    simulated_tell(&runner, INPUT_LINK_BACK, GONE);
    cross_silent_from_s(&runner, 0);
    assert_false(race_has_outcome(runner.race, GONE));
    simulated_close(&runner);
}

static void leaving_or_the_end_of_the_race_makes_it_a_dnf(void **state)
{
    const RaceInputKind kinds[] = {INPUT_LEAVE, INPUT_END};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        SimulatedRunner runner = start(60);
        cross_silent_from_s(&runner, 20);
        simulated_tell(&runner, kinds[i], kinds[i] == INPUT_LEAVE ? GONE : 0);
        simulated_tell(&runner, INPUT_LINK_BACK, GONE);
        assert_int_equal(result_of(runner.race, GONE).status, RESULT_DNF);
        assert_int_equal(race_phase(runner.race), PHASE_OVER);
        simulated_close(&runner);
    }
}

static void the_two_minutes_stand_still_through_a_restart(void **state)
{
    for (int returns = 0; returns < 2; returns++) {
        SimulatedRunner runner = start(0);
        cross_silent_from_s(&runner, 20);
        wait_s(&runner, 100);
        simulated_restart(&runner);
        assert_int_equal(race_people_racing(runner.race), 1);
        wait_s(&runner, 100);
        simulated_tell(&runner, INPUT_RESUME, 0);
        wait_s(&runner, 19);
        if (returns)
            simulated_tell(&runner, INPUT_LINK_BACK, GONE);
        wait_s(&runner, 2);
        assert_int_equal(result_of(runner.race, GONE).status,
                         returns ? RESULT_FINISHED : RESULT_DNF);
        simulated_close(&runner);
    }
}

static void nobody_can_ride_a_timed_race_while_it_waits_for_a_claim(void **state)
{
    SimulatedRunner runner = start(60);
    cross_silent_from_s(&runner, 20);
    RiderNumber late = simulated_join(&runner, *race_entrant(runner.race, STAYER));
    wait_s(&runner, 0.1);
    assert_int_equal(result_of(runner.race, late).status, RESULT_DNS);
    simulated_close(&runner);
}

/* Returns the race time at which it was over. */
static double leave_the_bots(int laps, int duration_s, ResultStatus expected)
{
    enum { BOTS = 3 };
    Course *course = plain_road((RoadPlan){1000, .loop = true});
    SimulatedRunner runner = simulated_open(
        course, (RaceOptions){.laps = laps, .capacity = BOTS + 1, .duration_s = duration_s});
    for (int i = 0; i < BOTS; i++)
        simulated_join(&runner, race_bot(&(Setup){.wkg = 3}, i, course));
    RiderNumber person = simulated_join(&runner, race_person(&(Body){75, 180, 240}, course));
    simulated_tell(&runner, INPUT_GUN, 0);
    simulated_tell(&runner, INPUT_LEAVE, person);
    while (race_phase(runner.race) == PHASE_RACING)
        simulated_beat(&runner);
    assert_between(runner.beats, 0, 6 * TICK_HZ);
    for (int bot = 1; bot <= BOTS; bot++)
        assert_int_equal(result_of(runner.race, bot).status, expected);
    double over_s = (double)race_tick(runner.race) / TICK_HZ;
    simulated_close(&runner);
    return over_s;
}

static void bots_ride_in_unless_the_end_is_far_off(void **state)
{
    assert_between(leave_the_bots(40, 0, RESULT_FINISHED), 3000, 6000);
    assert_between(leave_the_bots(1000, 3600, RESULT_FINISHED), 3600, 3600);
    assert_between(leave_the_bots(1000, 0, RESULT_DNF), 0, 6);
    assert_between(leave_the_bots(1000, 24 * 3600, RESULT_DNF), 0, 6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(whoever_does_not_come_back_is_a_dnf_and_gives_up_their_place),
        cmocka_unit_test(whoever_comes_back_in_time_has_the_finish_that_they_were_carried_to),
        cmocka_unit_test(the_last_10_s_count_from_the_last_word_and_need_no_claim),
        cmocka_unit_test(a_scaled_race_does_not_outrun_a_lost_link),
        cmocka_unit_test(a_link_that_returns_without_watts_and_goes_again_is_still_a_long_absence),
        cmocka_unit_test(leaving_or_the_end_of_the_race_makes_it_a_dnf),
        cmocka_unit_test(the_two_minutes_stand_still_through_a_restart),
        cmocka_unit_test(nobody_can_ride_a_timed_race_while_it_waits_for_a_claim),
        cmocka_unit_test(bots_ride_in_unless_the_end_is_far_off),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
