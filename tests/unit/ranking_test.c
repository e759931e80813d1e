/* Places: against a plain count of who is ahead, on seeded fields full of dead heats. */
#include "common/base/random.h"
#include "common/event/result_words.h"
#include "tests/support/unit.h"

#include <math.h>

enum { FIELD = 40, FIELDS = 500 };

static bool is_ahead(const Result *a, const Result *b)
{
    long a_ms = lround(1000 * a->time_s), b_ms = lround(1000 * b->time_s);
    return a->status == RESULT_FINISHED && a->category == b->category &&
           (a_ms < b_ms ||
            (a_ms == b_ms && lround(10 * a->distance_m) > lround(10 * b->distance_m)));
}

static void a_place_is_one_more_than_those_ahead(void **state)
{
    uint64_t dice = 1;
    for (int field = 0; field < FIELDS; field++) {
        Result results[FIELD];
        for (int i = 0; i < FIELD; i++) {
            dice = random_mix(dice + 1);
            bool finished = dice % 5 != 0;
            results[i] =
                (Result){i + 1,
                         .bot = (dice >> 8) % 3 == 0,
                         .status = finished ? RESULT_FINISHED : RESULT_DNF + (dice >> 12) % 3,
                         .time_s = finished * (60 + (double)((dice >> 16) % 16) * 0.00037),
                         .distance_m = 500 + (double)((dice >> 24) % 4) * 0.037,
                         .category = (int)(1 + (dice >> 32) % 2)};
        }
        results_rank(results, FIELD);
        for (const Result *own = results; own < results + FIELD; own++) {
            int riders = 0, people = 0;
            for (const Result *other = results; other < results + FIELD; other++) {
                riders += is_ahead(other, own);
                people += is_ahead(other, own) && !other->bot;
            }
            bool finished = own->status == RESULT_FINISHED;
            assert_int_equal(own->position, finished ? riders + 1 : 0);
            assert_int_equal(own->place, finished && !own->bot ? people + 1 : 0);
        }
    }
}

static void those_who_are_shown_the_same_time_share_a_place_and_no_others(void **state)
{
    for (int step = 0; step < 4000; step++) {
        Result pair[2] = {{1, .status = RESULT_FINISHED, .time_s = 59.9 + step * 0.00005},
                          {2, .status = RESULT_FINISHED, .time_s = 59.9004 + step * 0.00005}};
        results_rank(pair, 2);
        ResultWords first = result_words(&pair[0], pair), second = result_words(&pair[1], pair);
        bool is_level = strcmp(first.time, second.time) == 0;
        assert_string_equal(second.position, is_level ? "1" : "2");
        assert_string_equal(second.gap, is_level ? "" : "+0:00.001");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_place_is_one_more_than_those_ahead),
        cmocka_unit_test(those_who_are_shown_the_same_time_share_a_place_and_no_others),
    };
    return cmocka_run_group_tests_name("ranking", tests, NULL, NULL);
}
