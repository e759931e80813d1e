#include "client/screens/cards.h"
#include "tests/support/unit.h"

static void a_climb_reversed_is_a_descent_however_many_heights_it_has(void **state)
{
    const int counts[] = {2, 100, 129, LINK_PROFILE_POINTS_MAX};
    for (size_t c = 0; c < sizeof counts / sizeof *counts; c++) {
        int last = counts[c] - 1;
        ListedCourse climb = {.ascent_m = 2 * last + 30, .profile_count = counts[c]};
        for (int i = 0; i <= last; i++)
            climb.profile_m[i] = (float)(500 + 2 * i);
        ListedCourse descent = course_card_reversed(&climb);
        for (int i = 0; i <= last; i++)
            assert_int_equal((int)descent.profile_m[i], 500 + 2 * (last - i));
        assert_int_equal((int)descent.ascent_m, 30);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_climb_reversed_is_a_descent_however_many_heights_it_has)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
