#include "common/base/memory.h"
#include "common/base/random.h"
#include "proto/address.h"
#include "proto/convert.h"
#include "server/courses/builtin.h"
#include "server/net/viewpoint.h"
#include "tests/support/unit.h"

#include <math.h>
#include <stdlib.h>

static void the_example_in_the_protocol_s_page_is_right(void **state)
{
    uint8_t bytes[2 * SNAPSHOT_RIDER_MAX_BYTES];
    RiderState first = {.tick = 60, .distance_cm = 500, .speed_cmps = 1000};
    RiderState second = {.tick = 63, .distance_cm = 550, .speed_cmps = 998};
    RiderChange whole = snapshot_change(NULL, &first), step = snapshot_change(&first, &second);
    assert_int_equal(snapshot_put(snapshot_put(bytes, &whole, 2), &step, 2) - bytes, 9);
    assert_memory_equal(bytes, "\xc3\x02\xe8\x07\xd0\x0f\x82\x02\x03", 9);
}

static void a_snapshot_can_skip_to_any_rider(void **state)
{
    RiderChange whole = snapshot_change(NULL, &(RiderState){.distance_cm = 500});
    SnapshotBaseline known = {0};
    for (int number = 1; number <= RACE_RIDERS_MAX; number++) {
        uint8_t bytes[SNAPSHOT_RIDER_MAX_BYTES];
        Reader in = reader_over(bytes, snapshot_put(bytes, &whole, number - 1) - bytes);
        RiderState rider;
        snapshot_begin(&known);
        assert_true(snapshot_read(&known, &in, 0, &rider) && reader_consumed_exactly(&in));
        assert_int_equal(rider.number, number);
        assert_int_equal(rider.distance_cm, 500);
    }
    snapshot_baseline_free(&known);
}

static void any_bytes_are_safe_to_read_as_a_snapshot(void **state)
{
    Random random = random_stream(1, 1);
    SnapshotBaseline known = {0};
    int failures = 0;
    for (int round = 0; round < 20000; round++) {
        uint8_t bytes[24];
        for (size_t i = 0; i < sizeof bytes; i++)
            bytes[i] = (uint8_t)random_next(&random);
        Reader in = reader_over(bytes, sizeof bytes);
        snapshot_begin(&known);
        for (RiderState rider; snapshot_read(&known, &in, (uint32_t)random_next(&random), &rider);)
            assert_in_range(rider.number, 1, RACE_RIDERS_MAX);
        failures += in.failed;
    }
    assert_true(failures > 0);
    snapshot_baseline_free(&known);
}

/* Reads the viewpoint's next snapshot as a client would, and counts who is in it. */
static void watch(Viewpoint *viewpoint, Broadcast *broadcast, SnapshotBaseline *known,
                  int *times_seen)
{
    Buffer out = {0};
    Arena arena = {0};
    const RaceFrame *frame = broadcast_frame(broadcast);
    assert_true(viewpoint_write(viewpoint, broadcast, &out));
    const Wire__Reply *reply = wire_unpack(&arena, &wire__reply__descriptor, out.data, out.size);
    Reader in = reader_over(reply->snapshot->riders.data, reply->snapshot->riders.len);
    snapshot_begin(known);
    for (RiderState rider; snapshot_read(known, &in, reply->snapshot->tick, &rider);) {
        assert_near(rider.distance_cm / 100.0, frame->riders[rider.number - 1].distance_m, 0.0051);
        times_seen[rider.number]++;
    }
    assert_true(reader_consumed_exactly(&in));
    arena_free(&arena);
    buffer_free(&out);
}

/* Riders who set off from these places, on a loop of 2 km. */
static void show(Broadcast *broadcast, const double *start_m, int count, int number)
{
    RaceFrame *frame = memory_zeroed(1, sizeof *frame + count * sizeof(RiderView));
    *frame = (RaceFrame){.tick = 3 * number, .loop_m = 2000, .rider_count = count};
    for (int i = 0; i < count; i++)
        frame->riders[i] =
            (RiderView){.distance_m = start_m[i] + 0.5571 * number, .speed_mps = 11.13f};
    broadcast_show(broadcast, shared_bytes_adopt(frame, sizeof *frame));
}

/* How often each rider comes in the 120 frames after the first. */
static void count_turns(const double *start_m, int count, RiderNumber you, int *times_seen)
{
    Broadcast *broadcast = broadcast_create();
    Viewpoint viewpoint = {.rider = you};
    SnapshotBaseline known = {0};
    for (int i = 0; i <= 120; i++) {
        show(broadcast, start_m, count, i);
        watch(&viewpoint, broadcast, &known, times_seen);
    }
    viewpoint_free(&viewpoint);
    snapshot_baseline_free(&known);
    broadcast_destroy(broadcast);
}

static void near_and_lapped_riders_come_every_time_and_far_ones_in_turns(void **state)
{
    int times_seen[6] = {0};
    count_turns((double[]){5950, 6100, 5000, 3940, -20}, 5, 1, times_seen);
    assert_memory_equal(times_seen, ((int[]){0, 121, 121, 13, 121, 121}), sizeof times_seen);
}

static void a_crowd_comes_at_three_rates_by_nearness(void **state)
{
    enum { CROWD = 1000, YOU = 500 };
    double start_m[CROWD];
    int times_seen[CROWD + 1] = {0};
    for (int i = 0; i < CROWD; i++)
        start_m[i] = 1700 + 0.5 * i;
    count_turns(start_m, CROWD, YOU, times_seen);
    for (int rider = 1; rider <= CROWD; rider++) {
        int ahead = rider - YOU, wanted = abs(ahead - 20) < 50    ? 121
                                          : abs(ahead - 60) < 150 ? 13
                                                                  : 3;
        if (abs(ahead - 20) != 50 && abs(ahead - 60) != 150) /* the edges hang on rounding */
            assert_int_equal(times_seen[rider], wanted);
    }
}

static void the_nearest_are_found_in_a_crowd_whose_numbers_run_backwards(void **state)
{
    enum { CROWD = 1000, YOU = 500 };
    double start_m[CROWD];
    int times_seen[CROWD + 1] = {0};
    for (int i = 0; i < CROWD; i++)
        start_m[i] = 1200 - 0.5 * i;
    count_turns(start_m, CROWD, YOU, times_seen);
    for (int rider = 1; rider <= CROWD; rider++)
        if (abs(YOU - rider - 20) != 50)
            assert_int_equal(times_seen[rider] == 121, abs(YOU - rider - 20) < 50);
}

static void a_reader_who_misses_any_number_of_frames_still_gets_the_truth(void **state)
{
    double start_m[400];
    int times_seen[401] = {0};
    Random random = random_stream(1, 1);
    Broadcast *broadcast = broadcast_create();
    Viewpoint viewpoint = {.rider = 1};
    SnapshotBaseline known = {0};
    for (int i = 0; i < 400; i++)
        start_m[i] = random_between(&random, 0, 2000);
    int number = 0;
    for (int gap = 1; gap <= 330; gap++) {
        for (int i = 0; i < gap; i++)
            show(broadcast, start_m, gap < 80 ? 5 * gap : 400, number++);
        watch(&viewpoint, broadcast, &known, times_seen);
    }
    /* Whoever reads every second frame never hears of half of those far away, until that slips. */
    for (int spell = 250; spell < 330; spell += 2)
        for (int i = 0; i <= spell; i++) {
            show(broadcast, start_m, 400, number++);
            if (i % 2 == 0)
                watch(&viewpoint, broadcast, &known, times_seen);
        }
    assert_int_equal(times_seen[1], 330 + 40 * (126 + 165) / 2);
    viewpoint_free(&viewpoint);
    snapshot_baseline_free(&known);
    broadcast_destroy(broadcast);
}

static void a_course_crosses_the_wire_whole_and_a_spoiled_one_is_refused(void **state)
{
    Course *course = builtin_course_create("island");
    Arena arena = {0};
    Wire__Course *message = wire_from_course(&arena, course);
    Course *copy = wire_to_course(message, NULL);
    Buffer before = {0}, after = {0};
    course_encode(course, &before);
    course_encode(copy, &after);
    assert_int_equal(after.size, before.size);
    assert_memory_equal(after.data, before.data, before.size);

    message->n_grade--;
    assert_null(wire_to_course(message, NULL));
    message->n_grade++;
    message->width_m[7] = NAN;
    assert_null(wire_to_course(message, NULL));

    buffer_free(&before);
    buffer_free(&after);
    arena_free(&arena);
    course_destroy(copy);
    course_destroy(course);
}

#define PIN "00112233445566778899aabbccddeeff00112233445566778899aabbccddeeff"

static void an_invite_link_holds_the_address_the_pin_and_the_code(void **state)
{
#define LINK "https://[::1]:9/#pin=" PIN "&invite=abc123"
    static const char *const pasted[] = {
        LINK,
        LINK ".",
        "<" LINK ">",
        " (" LINK "),\n",
        "'" LINK "'!",
        "paceline://[::1]:9/?pin=" PIN "&invite=abc123",
        "<paceline://[::1]:9/?pin=" PIN "&invite=abc123>.",
    };
    char text[ADDRESS_TEXT_SIZE];
    ServerAddress address;
    for (size_t i = 0; i < COUNT_OF(pasted); i++) {
        assert_true(address_parse(pasted[i], &address, NULL));
        assert_string_equal(address_format_invite(text, &address), LINK);
        assert_string_equal(address_format_url(text, &address), "wss://[::1]:9/?pin=" PIN);
        assert_string_equal(address_format_site(text, &address), "https://[::1]:9/");
    }
    assert_true(address_parse("https://Club.example/#invite=abc123", &address, NULL));
    assert_string_equal(address_format_url(text, &address), "wss://club.example:443/");
    assert_string_equal(address_format_invite(text, &address),
                        "https://club.example/#invite=abc123");

    Error err;
    assert_false(address_parse("wss://club.example/?pin=0011", &address, &err));
    assert_mentions(err.message, "pin");
    assert_false(address_parse("ws://club.example/?pin=" PIN, &address, &err));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_example_in_the_protocol_s_page_is_right),
        cmocka_unit_test(a_snapshot_can_skip_to_any_rider),
        cmocka_unit_test(any_bytes_are_safe_to_read_as_a_snapshot),
        cmocka_unit_test(a_crowd_comes_at_three_rates_by_nearness),
        cmocka_unit_test(the_nearest_are_found_in_a_crowd_whose_numbers_run_backwards),
        cmocka_unit_test(a_reader_who_misses_any_number_of_frames_still_gets_the_truth),
        cmocka_unit_test(near_and_lapped_riders_come_every_time_and_far_ones_in_turns),
        cmocka_unit_test(a_course_crosses_the_wire_whole_and_a_spoiled_one_is_refused),
        cmocka_unit_test(an_invite_link_holds_the_address_the_pin_and_the_code),
    };
    return cmocka_run_group_tests_name("proto", tests, NULL, NULL);
}
