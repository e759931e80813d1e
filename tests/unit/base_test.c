#include "common/base/bytes.h"
#include "common/base/clock.h"
#include "common/base/endpoint.h"
#include "common/base/memory.h"
#include "common/base/no_proxy.h"
#include "common/base/queue.h"
#include "common/base/rate.h"
#include "common/base/text.h"
#include "tests/support/unit.h"

#include <stdlib.h>
#include <time.h>

static void numbers_come_back_from_bytes(void **state)
{
    const int64_t values[] = {0, -1, 63, -64, 64, INT32_MAX, INT64_MIN, INT64_MAX};
    Buffer out = {0};
    for (size_t i = 0; i < COUNT_OF(values); i++)
        write_zigzag(&out, values[i]);
    write_f64(&out, -0.1);
    assert_memory_equal(out.data, "\x00\x01\x7e\x7f\x80\x01", 6);

    Reader in = reader_over(out.data, out.size);
    for (size_t i = 0; i < COUNT_OF(values); i++)
        assert_true(read_zigzag(&in) == values[i]);
    assert_true(read_f64(&in) == -0.1);
    assert_true(reader_consumed_exactly(&in));
    buffer_free(&out);
}

static void a_reader_that_ran_out_stays_failed(void **state)
{
    Reader in = reader_over("\x01\x02\x03", 3);
    assert_int_equal(read_u32(&in), 0);
    assert_int_equal(read_u8(&in), 0);
    assert_false(reader_consumed_exactly(&in));

    in = reader_over("\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01", 12);
    read_varint(&in);
    assert_true(in.failed);
}

static void text_is_never_cut_inside_a_character(void **state)
{
    char out[4];
    assert_string_equal(text_copy(out, sizeof out, "Zoë"), "Zo");
    assert_string_equal(text_format(out, sizeof out, "%s", "山田"), "山");
    assert_int_equal(text_length("山田"), 2);
    assert_int_equal(text_columns("山田"), 4);
    assert_int_equal(text_columns("สมศักดิ์"), 5); /* three of the eight sit above a letter */
}

static void text_that_could_steer_a_terminal_is_not_clean(void **state)
{
    const char override[] = {'a', '\xe2', '\x80', '\xae', 0};
    const char *const unclean[] = {"a\x1b[2J", "a\nb",     "\xc2\x9b",
                                   override,   "\xc0\xaf", "\xed\xa0\x80"};
    for (size_t i = 0; i < COUNT_OF(unclean); i++) {
        char out[32];
        assert_false(text_is_clean(unclean[i]));
        assert_true(text_is_clean(text_copy_clean(out, sizeof out, unclean[i])));
    }
    assert_true(text_is_clean("Zoë 山田 🚴"));
}

/* Names are stored once they pass, so a new Unicode must not change which do. */
static void only_control_codes_and_changes_of_direction_are_unclean(void **state)
{
    for (uint32_t code = 1; code <= 0x10FFFF; code++) {
        char text[TEXT_CODE_POINT_SIZE + 1] = "";
        text_encode(code, text);
        bool is_control = code < 0x20 || (code >= 0x7F && code <= 0x9F);
        bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
        bool steers = code == 0x061C || code == 0x200E || code == 0x200F || code == 0xFEFF ||
                      (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
        if (text_is_clean(text) == (is_control || is_surrogate || steers))
            fail_msg("U+%04X", code);
    }
}

static void only_a_whole_finite_number_is_a_number(void **state)
{
    const char *const others[] = {"", "nan", "inf", "1e999", "0x10", "12 kg", "1.2.3"};
    double value;
    for (size_t i = 0; i < COUNT_OF(others); i++)
        assert_false(text_to_number(others[i], &value));
    assert_true(text_to_number(" -61.5 ", &value) && value == -61.5);
}

static void a_time_is_local_unless_it_names_its_zone(void **state)
{
    setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3", 1);
    tzset();
    const char *const cases[][2] = {{"2027-01-05T19:30", "2027-01-05T18:30:00Z"},
                                    {"2027-07-05 19:30:15", "2027-07-05T17:30:15Z"},
                                    {"2027-01-05T19:30Z", "2027-01-05T19:30:00Z"},
                                    {"2027-01-05T23:30-05:30", "2027-01-06T05:00:00Z"}};
    char text[CLOCK_TEXT_SIZE];
    int64_t unix_ms;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_true(clock_parse_iso(cases[i][0], &unix_ms, NULL));
        assert_string_equal(clock_format_iso(text, unix_ms), cases[i][1]);
    }
    assert_false(clock_parse_iso("2027-02-29T10:00", &unix_ms, NULL));
    assert_false(clock_parse_iso("2027-03-28T02:30", &unix_ms, NULL)); /* the clocks skip it */
}

static void a_duration_carries_when_it_rounds_up(void **state)
{
    char text[CLOCK_TEXT_SIZE];
    assert_string_equal(clock_format_duration(text, 247.25, 2), "4:07.25");
    assert_string_equal(clock_format_duration(text, 3599.9996, 3), "1:00:00.000");
}

static void an_endpoint_may_leave_out_its_port(void **state)
{
    char host[64];
    int port = 7460;
    assert_true(endpoint_parse("club.example", host, sizeof host, &port, NULL));
    assert_int_equal(port, 7460);
    assert_true(endpoint_parse("[::1]:80", host, sizeof host, &port, NULL));
    assert_string_equal(host, "::1");
    assert_int_equal(port, 80);
    assert_false(endpoint_parse("club.example:65536", host, sizeof host, &port, NULL));
}

static void count_wake(void *context)
{
    ++*(int *)context;
}

static void a_queue_keeps_its_order_as_it_grows(void **state)
{
    Queue *queue = queue_create(sizeof(int), SIZE_MAX);
    int taken = 0, item;
    for (int i = 0; i < 1000; i++) {
        assert_true(queue_push(queue, &i));
        if (i % 3 == 2) /* so that it has wrapped round whenever it is full */
            assert_true(queue_pop(queue, &item) && item == taken++);
    }
    while (queue_pop(queue, &item))
        assert_int_equal(item, taken++);
    assert_int_equal(taken, 1000);
    queue_destroy(queue);
}

static void a_queue_is_bounded_keeps_order_and_wakes_when_it_stops_being_empty(void **state)
{
    Queue *queue = queue_create(sizeof(int), 3);
    int wakes = 0, item;
    queue_set_wake(queue, count_wake, &wakes);
    for (int round = 1; round <= 2; round++) {
        for (int i = 0; i < 4; i++)
            assert_int_equal(queue_push(queue, &i), i < 3);
        for (int i = 0; i < 3; i++)
            assert_true(queue_pop(queue, &item) && item == i);
        assert_false(queue_pop_within(queue, &item, 1));
        assert_int_equal(wakes, round);
    }
    queue_destroy(queue);
}

static void a_rate_allows_its_burst_and_then_one_an_interval(void **state)
{
    const Rate rate = {.burst = 3, .interval_ms = 100};
    double full_at_ms = 0;
    for (int i = 0; i < 5; i++)
        assert_int_equal(rate_take(rate, &full_at_ms, 5000), i < 3);
    assert_near(rate_wait_ms(rate, full_at_ms, 5040), 60, 0);
    assert_true(rate_take(rate, &full_at_ms, 5100));
    assert_false(rate_take(rate, &full_at_ms, 5100));
    for (int i = 0; i < 5; i++)
        assert_int_equal(rate_take(rate, &full_at_ms, 99000), i < 3);
}

static void this_machine_and_listed_hosts_need_no_proxy(void **state)
{
    const char *list = " .club.example,10.0.0.0/8, [fd00::1],nas:80";
    const char *const direct[] = {"localhost",      "127.0.0.2", "::1",     "club.example",
                                  "a.Club.example", "10.9.8.7",  "fd00::1", "nas"};
    const char *const proxied[] = {"myclub.example", "110.0.0.1", "localhost.example", "fd00::2"};
    for (size_t i = 0; i < sizeof direct / sizeof *direct; i++)
        assert_true(no_proxy_covers(i < 3 ? NULL : list, direct[i]));
    for (size_t i = 0; i < sizeof proxied / sizeof *proxied; i++)
        assert_true(!no_proxy_covers(list, proxied[i]) && no_proxy_covers("*", proxied[i]));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(this_machine_and_listed_hosts_need_no_proxy),
        cmocka_unit_test(numbers_come_back_from_bytes),
        cmocka_unit_test(a_reader_that_ran_out_stays_failed),
        cmocka_unit_test(text_is_never_cut_inside_a_character),
        cmocka_unit_test(text_that_could_steer_a_terminal_is_not_clean),
        cmocka_unit_test(only_control_codes_and_changes_of_direction_are_unclean),
        cmocka_unit_test(only_a_whole_finite_number_is_a_number),
        cmocka_unit_test(a_time_is_local_unless_it_names_its_zone),
        cmocka_unit_test(a_duration_carries_when_it_rounds_up),
        cmocka_unit_test(an_endpoint_may_leave_out_its_port),
        cmocka_unit_test(a_queue_keeps_its_order_as_it_grows),
        cmocka_unit_test(a_queue_is_bounded_keeps_order_and_wakes_when_it_stops_being_empty),
        cmocka_unit_test(a_rate_allows_its_burst_and_then_one_an_interval),
    };
    return cmocka_run_group_tests_name("base", tests, NULL, NULL);
}
