/* The sounds as samples, and when a ride calls for them. */
#include "client/hud/ride_sounds.h"
#include "server/courses/builtin.h"
#include "tests/support/unit.h"

#include <math.h>

static float second[SYNTH_HZ];

/* Of the next second. */
static double loudness(Synth *synth)
{
    double sum = 0;
    synth_render(synth, second, SYNTH_HZ);
    for (int i = 0; i < SYNTH_HZ; i++) {
        assert_between(second[i], -1, 1);
        sum += (double)second[i] * second[i];
    }
    return sqrt(sum / SYNTH_HZ);
}

static double settled(Ambience ambience)
{
    Synth synth = {ambience};
    loudness(&synth);
    return loudness(&synth);
}

static void each_source_is_heard_and_grows_with_its_cause(void **state)
{
    assert_near(settled((Ambience){1}), 0, 1e-6);
    assert_between(settled((Ambience){1, 16}) / settled((Ambience){1, 8}), 1.5, 8);
    double rolling = settled((Ambience){1, 0, 10, 0.2});
    assert_between(rolling, 0.001, 0.2);
    assert_between(settled((Ambience){1, 0, 10, 1}) / rolling, 1.2, 20);
    assert_between(settled((Ambience){1, 0, 10, 0.2, .is_coasting = true}) / rolling, 1.02, 20);
    assert_between(settled((Ambience){1, .is_raining = true}), 0.003, 0.3);
    assert_between(settled((Ambience){1, .cheer = 1}), 0.01, 0.5);
}

static void the_volume_governs_everything(void **state)
{
    Synth loud = {{1, 30, 25, 1, true, true, 1}}, silent = {{0, 30, 25, 1, true, true, 1}};
    for (Cue cue = 0; cue < CUE_COUNT; cue++) {
        synth_cue(&loud, cue);
        synth_cue(&silent, cue);
    }
    assert_between(loudness(&loud), 0.05, 0.8);
    assert_near(loudness(&silent), 0, 0);
    assert_between(settled((Ambience){0.5, 12}) / settled((Ambience){1, 12}), 0.2, 0.55);
}

static void a_cue_sounds_and_dies_away(void **state)
{
    for (Cue cue = 0; cue < CUE_COUNT; cue++) {
        Synth synth = {{1}};
        loudness(&synth);
        synth_cue(&synth, cue);
        assert_between(loudness(&synth), 0.02, 0.7);
        for (int i = 0; i < 4; i++)
            loudness(&synth);
        assert_near(loudness(&synth), 0, 1e-4);
    }
}

static void a_race_is_counted_down_and_its_last_lap_rung_once(void **state)
{
    Course *course = builtin_course_create("velodrome");
    RideSounds sounds = {0};
    RideView view = {RIDE_PEN, .event.laps = 3, .course = course, .numbers.lap = 1};
    int heard[CUE_COUNT + 1] = {0};
    for (int frame = 0; frame < 240; frame++) {
        view.countdown_s =
            8.1 - frame / 30.0 + (frame % 2 ? 0.04 : -0.04); /* as snapshots jitter */
        heard[ride_sounds_cue(&sounds, &view)]++;
    }
    view.phase = RIDE_RACING;
    view.countdown_s = 0;
    for (int frame = 0; frame < 300; frame++) {
        view.numbers.lap = 1 + frame / 100;
        Cue cue = ride_sounds_cue(&sounds, &view);
        assert_true(cue == (frame == 0 ? CUE_GO : frame == 200 ? CUE_BELL : CUE_COUNT));
    }
    assert_int_equal(heard[CUE_COUNT_DOWN], 5);
    course_destroy(course);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_source_is_heard_and_grows_with_its_cause),
        cmocka_unit_test(the_volume_governs_everything),
        cmocka_unit_test(a_cue_sounds_and_dies_away),
        cmocka_unit_test(a_race_is_counted_down_and_its_last_lap_rung_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
