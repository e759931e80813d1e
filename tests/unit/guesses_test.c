/* Guessing passwords, on simulated time. */
#include "common/base/text.h"
#include "server/club/guesses.h"
#include "tests/support/unit.h"

#define CLUBHOUSE "192.0.2.7"

enum { START_MS = 1000000, HOUR_MS = 3600000 };

static bool try_password(Guesses *guesses, int member, bool is_right, int64_t now_ms)
{
    char name[16];
    text_format(name, sizeof name, "rider %d", member);
    if (!guesses_charge(guesses, name, CLUBHOUSE, now_ms, NULL))
        return false;
    (is_right ? guesses_note_right : guesses_note_wrong)(guesses, name, CLUBHOUSE, now_ms);
    return true;
}

static void a_slip_that_is_put_right_costs_an_address_nothing(void **state)
{
    Guesses *guesses = guesses_create();
    for (int member = 0; member < 200; member++) {
        assert_true(try_password(guesses, member, false, START_MS));
        assert_true(try_password(guesses, member, false, START_MS));
        assert_true(member < 10 || try_password(guesses, member - 10, true, START_MS));
    }
    guesses_destroy(guesses);
}

static void a_guesser_gains_nothing_from_accounts_of_their_own(void **state)
{
    Guesses *guesses = guesses_create();
    int tried = 0;
    for (int step = 0; step <= HOUR_MS / 500; step++) {
        int64_t now_ms = START_MS + 500 * step;
        try_password(guesses, -1 - step % 300, true, now_ms);
        try_password(guesses, -1 - step % 300, true, now_ms);
        tried += try_password(guesses, step, false, now_ms);
    }
    assert_int_equal(tried, 30 + HOUR_MS / 10000);
    guesses_destroy(guesses);
}

static void an_attempt_that_gets_no_turn_costs_the_name_nothing(void **state)
{
    Guesses *guesses = guesses_create();
    for (int member = 1; member <= 30; member++)
        try_password(guesses, member, false, START_MS);
    for (int attempt = 0; attempt < 10; attempt++)
        assert_false(try_password(guesses, 0, false, START_MS));
    assert_true(guesses_charge(guesses, "rider 0", "192.0.2.8", START_MS, NULL));
    guesses_destroy(guesses);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_slip_that_is_put_right_costs_an_address_nothing),
        cmocka_unit_test(a_guesser_gains_nothing_from_accounts_of_their_own),
        cmocka_unit_test(an_attempt_that_gets_no_turn_costs_the_name_nothing),
    };
    return cmocka_run_group_tests_name("guesses", tests, NULL, NULL);
}
