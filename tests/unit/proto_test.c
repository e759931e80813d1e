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
    SnapshotBaseline sent = {0};
    Buffer out = {0};
    RiderState rider = {.number = 3, .tick = 60, .distance_cm = 500, .speed_cmps = 1000};
    snapshot_begin(&sent);
    snapshot_write(&sent, &rider, &out);
    rider = (RiderState){.number = 3, .tick = 63, .distance_cm = 550, .speed_cmps = 998};
    snapshot_begin(&sent);
    snapshot_write(&sent, &rider, &out);
    assert_int_equal(out.size, 9);
    assert_memory_equal(out.data, "\x83\x02\xe8\x07\xd0\x0f\x82\x02\x03", 9);
    buffer_free(&out);
    snapshot_baseline_free(&sent);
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
static void watch(Viewpoint *viewpoint, const RaceFrame *frame, SnapshotBaseline *known,
                  int *times_seen)
{
    Buffer out = {0};
    Arena arena = {0};
    assert_true(viewpoint_write(viewpoint, frame, &out));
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

static void near_and_lapped_riders_come_every_time_and_far_ones_in_turns(void **state)
{
    const double start_m[] = {5000, 5100, 4000, 2990};
    RaceFrame *frame = memory_zeroed(1, sizeof *frame + sizeof(RiderView[4]));
    frame->rider_count = 4;
    frame->loop_m = 2000;
    Viewpoint viewpoint = {.rider = 1};
    SnapshotBaseline known = {0};
    int times_seen[5] = {0};
    for (int i = 0; i <= 10 * FAR_EVERY; i++) {
        frame->tick = 3 * i;
        for (int rider = 0; rider < 4; rider++)
            frame->riders[rider] =
                (RiderView){.distance_m = start_m[rider] + 0.5571 * i, .speed_mps = 11.13f};
        watch(&viewpoint, frame, &known, times_seen);
    }
    assert_memory_equal(times_seen, ((int[]){0, 101, 101, 11, 101}), sizeof times_seen);
    viewpoint_free(&viewpoint);
    snapshot_baseline_free(&known);
    free(frame);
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
    const char *link = "paceline://[::1]:9/?pin=" PIN "&invite=abc123";
    char text[ADDRESS_TEXT_SIZE];
    ServerAddress address;
    assert_true(address_parse(link, &address, NULL));
    assert_string_equal(address_format_invite(text, &address), link);
    assert_string_equal(address_format_url(text, &address), "wss://[::1]:9/?pin=" PIN);

    Error err;
    assert_false(address_parse("wss://club.example/?pin=0011", &address, &err));
    assert_mentions(err.message, "pin");
    assert_false(address_parse("ws://club.example/?pin=" PIN, &address, &err));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_example_in_the_protocol_s_page_is_right),
        cmocka_unit_test(any_bytes_are_safe_to_read_as_a_snapshot),
        cmocka_unit_test(near_and_lapped_riders_come_every_time_and_far_ones_in_turns),
        cmocka_unit_test(a_course_crosses_the_wire_whole_and_a_spoiled_one_is_refused),
        cmocka_unit_test(an_invite_link_holds_the_address_the_pin_and_the_code),
    };
    return cmocka_run_group_tests_name("proto", tests, NULL, NULL);
}
