#include "client/render/governor.h"
#include "tests/support/unit.h"

/* A frame takes `best_ms` at 1,080 lines, in proportion to its pixels, and then waits for a screen
 * of 60 Hz. Returns how often the level changed. */
static int ride(Governor *governor, double best_ms, int duration_s)
{
    int changes = 0;
    for (int64_t until_ms = governor->frame_ms + duration_s * 1000L;
         governor->frame_ms < until_ms;) {
        int level = governor->level;
        double share = governor_lines(governor, 1080) / 1080.0;
        double taken_ms = best_ms * share * share * (level == 0 ? 1 : 0.3);
        governor_take_frame(governor, governor->frame_ms + 17 * (1 + (int)(taken_ms / 17)));
        changes += level != governor->level;
    }
    return changes;
}

static void a_slow_computer_is_brought_to_30_frames_within_seconds_and_stays(void **state)
{
    Governor governor = {0};
    ride(&governor, 300, 15);
    assert_int_equal(governor_lines(&governor, 1080), 607);
    assert_int_equal(ride(&governor, 300, 3600), 0);
}

static void hitches_and_a_battery_saver_change_nothing(void **state)
{
    Governor governor = {0};
    for (int frame = 0; frame < 10000; frame++)
        governor_take_frame(&governor, governor.frame_ms + (frame % 7 ? 33 : 2000));
    assert_int_equal(governor.level, 0);
}

static void the_picture_comes_back_but_does_not_flicker(void **state)
{
    Governor governor = {0};
    ride(&governor, 300, 15);
    ride(&governor, 10, 60);
    assert_int_equal(governor.level, 0);
    assert_between(ride(&governor, 50, 3600), 3, 24); /* quick at one level, and slow at the next */
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_slow_computer_is_brought_to_30_frames_within_seconds_and_stays),
        cmocka_unit_test(hitches_and_a_battery_saver_change_nothing),
        cmocka_unit_test(the_picture_comes_back_but_does_not_flicker),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
