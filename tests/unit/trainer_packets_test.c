/* FTMS and Direct Connect bytes: our own, those recorded from real devices, and random ones. */
#include "client/sensors/dircon.h"
#include "client/sensors/ftms.h"
#include "common/base/random.h"
#include "common/base/text.h"
#include "tests/support/hex.h"
#include "tests/support/unit.h"

#include <math.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#define UUID(short_form) "0000" short_form "00001000800000805f9b34fb"

static FtmsBikeData bike_data(const char *hex)
{
    Buffer bytes = hex_bytes(hex);
    FtmsBikeData data = ftms_decode_bike_data(bytes.data, bytes.size);
    buffer_free(&bytes);
    return data;
}

static void assert_bytes(const uint8_t *bytes, size_t size, const char *hex)
{
    Buffer expected = hex_bytes(hex);
    assert_int_equal(size, expected.size);
    assert_memory_equal(bytes, expected.data, size);
    buffer_free(&expected);
}

static void assert_road(SensorRoad road, const char *hex)
{
    FtmsCommand command = ftms_encode_road(road);
    assert_bytes(command.bytes, command.size, hex);
}

static void bike_data_gives_only_the_flagged_fields(void **state)
{
    FtmsBikeData data = bike_data("4402c40bb500fa0096");
    assert_near(data.values[FTMS_SPEED_KMH], 30.12, 1e-9);
    assert_near(data.values[FTMS_CADENCE_RPM], 90.5, 0);
    assert_near(data.values[FTMS_POWER_W], 250, 0);
    assert_near(data.values[FTMS_HEART_RATE_BPM], 150, 0);
    assert_false(data.present[FTMS_DISTANCE_M]);

    data = bike_data("5100010203f6ff");
    assert_false(data.present[FTMS_SPEED_KMH]);
    assert_near(data.values[FTMS_DISTANCE_M], 0x030201, 0);
    assert_near(data.values[FTMS_POWER_W], -10, 0);
}

static void half_a_field_is_no_field(void **state)
{
    FtmsBikeData data = bike_data("4400c40bb500fa");
    assert_true(data.present[FTMS_CADENCE_RPM]);
    assert_false(data.present[FTMS_POWER_W]);
    assert_false(bike_data("").present[FTMS_SPEED_KMH]);
}

static void a_road_becomes_a_simulation_command(void **state)
{
    assert_road((SensorRoad){0}, "11000000002833");
    assert_road((SensorRoad){.grade = 0.075, .headwind_mps = -2}, "1130f8ee022833");
    assert_road((SensorRoad){.draft = 0.4, .rolling_resistance = 0.012}, "1100000000781f");
}

static void an_absurd_road_never_wraps_round(void **state)
{
    assert_road((SensorRoad){9, 99, 7, 1}, "11ff7fa00fff00");
    assert_road((SensorRoad){-INFINITY, -99, -1, -1}, "11008060f02833");
    assert_road((SensorRoad){NAN, NAN, NAN, NAN}, "11000000002833");
}

static void frames_are_big_endian_around_little_endian_values(void **state)
{
    Buffer out = {0};
    dircon_encode(&(DirconFrame){.type = DIRCON_LIST_SERVICES, .sequence = 1}, &out);
    dircon_encode(&(DirconFrame){DIRCON_WRITE, 9, 0, FTMS_CONTROL_POINT, (uint8_t[]){7}, 1}, &out);
    assert_bytes(out.data, out.size, "010101000000010409000011" UUID("2ad9") "07");
    buffer_free(&out);
}

static void a_frame_is_taken_only_when_its_last_byte_is_there(void **state)
{
    Buffer bytes = hex_bytes("010600000012" UUID("2ad2") "abcd010403060000");
    DirconFrame frame;
    for (size_t size = 0; size < 24; size++) {
        Reader part = reader_over(bytes.data, size);
        assert_int_equal(dircon_parse(&part, &frame), DIRCON_PARTIAL);
        assert_int_equal(part.position, 0);
    }
    Reader stream = reader_over(bytes.data, bytes.size);
    assert_int_equal(dircon_parse(&stream, &frame), DIRCON_COMPLETE);
    assert_int_equal(frame.uuid, FTMS_BIKE_DATA);
    assert_bytes(frame.value, frame.value_size, "abcd");
    assert_int_equal(dircon_parse(&stream, &frame), DIRCON_COMPLETE); /* an empty error */
    assert_int_equal(frame.code, 6);
    assert_true(reader_consumed_exactly(&stream));
    buffer_free(&bytes);
}

static void another_version_or_a_huge_length_breaks_the_stream(void **state)
{
    DirconFrame frame;
    Reader text = reader_over("H", 1), huge = reader_over("\1\6\0\0\x10\1", 6);
    assert_int_equal(dircon_parse(&text, &frame), DIRCON_BROKEN);
    assert_int_equal(dircon_parse(&huge, &frame), DIRCON_BROKEN);
}

static void a_vendors_uuid_is_not_mistaken_for_a_standard_one(void **state)
{
    Buffer bytes = hex_bytes("010101000020000018260a7d4ab397faf1500f9feb8b" UUID("1818"));
    Reader stream = reader_over(bytes.data, bytes.size);
    DirconFrame frame;
    assert_int_equal(dircon_parse(&stream, &frame), DIRCON_COMPLETE);
    assert_false(dircon_lists(&frame, FTMS_SERVICE));
    assert_true(dircon_lists(&frame, 0x1818));
    buffer_free(&bytes);
}

/* The text after "key=" in a list such as "a=1;b=2", or NULL. */
static const char *lookup(const char *list, const char *key)
{
    for (const char *at = list; (at = strstr(at, key)); at++)
        if ((at == list || at[-1] == ';') && at[strlen(key)] == '=')
            return at + strlen(key) + 1;
    return NULL;
}

static double number(const char *list, const char *key)
{
    const char *text = lookup(list, key);
    return text && !text_starts_with(text, "na") ? strtod(text, NULL) : NAN;
}

static void check_bike_data(const uint8_t *bytes, size_t size, const char *expected)
{
    static const char *const keys[FTMS_FIELD_COUNT] = {
        "speed_kmh", "avg_speed_kmh", "cadence_rpm", "avg_cadence_rpm", "distance_m", "resistance",
        "power_w",   "avg_power_w",   "kcal",        "kcal_h",          "kcal_min",   "hr_bpm",
        "met",       "elapsed_s",     "remaining_s"};
    FtmsBikeData data = ftms_decode_bike_data(bytes, size);
    for (int field = 0; field < FTMS_FIELD_COUNT; field++) {
        double value = number(expected, keys[field]);
        if (isnan(value) ? data.present[field]
                         : !data.present[field] || fabs(data.values[field] - value) > 1e-9)
            fail_msg("%s decodes as %g in %s", keys[field], data.values[field], expected);
    }
}

static bool check_control_point(const Buffer *bytes, const char *hex, const char *expected)
{
    FtmsReply reply;
    if (lookup(expected, "result")) {
        assert_true(ftms_decode_reply(bytes->data, bytes->size, &reply));
        assert_int_equal(reply.op, number(expected, "request"));
        assert_int_equal(reply.result, number(expected, "result"));
        return true;
    }
    assert_false(ftms_decode_reply(bytes->data, bytes->size, &reply));
    if (number(expected, "op") != FTMS_SIMULATE)
        return false; /* fixed power and resistance are never sent */
    assert_road((SensorRoad){.grade = number(expected, "grade_pct") / 100,
                             .headwind_mps = number(expected, "wind_ms"),
                             .rolling_resistance = number(expected, "crr")},
                hex);
    return true;
}

static void check_dircon(const Buffer *bytes, const char *hex, const char *expected)
{
    Reader stream = reader_over(bytes->data, bytes->size);
    DirconFrame frame;
    assert_int_equal(dircon_parse(&stream, &frame), DIRCON_COMPLETE);
    assert_int_equal(frame.type, number(expected, "type"));
    assert_int_equal(frame.sequence, number(expected, "seq"));
    assert_int_equal(frame.code, number(expected, "code"));
    assert_int_equal(stream.position - DIRCON_HEADER_SIZE, number(expected, "length"));
    const char *uuid = lookup(expected, "uuid");
    assert_int_equal(frame.uuid, uuid ? strtol(uuid, NULL, 16) : 0);
    for (const char *at = lookup(expected, "chars"); at; at = strchr(at, ',')) {
        at += *at == ',';
        assert_true(dircon_lists(&frame, strtol(at, NULL, 16)));
    }
    if (frame.type == DIRCON_NOTIFICATION)
        check_bike_data(frame.value, frame.value_size, expected);
    Buffer again = {0};
    dircon_encode(&frame, &again);
    assert_bytes(again.data, again.size, hex);
    buffer_free(&again);
}

static void recorded_packets_decode_to_their_values(void **state)
{
    FILE *table = fopen("../shared/trainer-packets.tsv", "r");
    if (!table) {
        skip();
        return;
    }
    int checked = 0;
    char line[4096], protocol[32], channel[64], hex[1024], expected[1024];
    while (fgets(line, sizeof line, table)) {
        if (sscanf(line, "%31[^\t]\t%63[^\t]\t%1023[^\t]\t%1023[^\t]", protocol, channel, hex,
                   expected) != 4)
            continue;
        Buffer bytes = hex_bytes(hex);
        if (strcmp(protocol, "dircon") == 0) {
            check_dircon(&bytes, hex, expected);
            checked++;
        } else if (strcmp(channel, "2ad2") == 0) {
            check_bike_data(bytes.data, bytes.size, expected);
            checked++;
        } else if (strcmp(channel, "2ad9") == 0) {
            checked += check_control_point(&bytes, hex, expected);
        } else if (strcmp(channel, "2ada") == 0) {
            assert_false(ftms_status_ends_control(bytes.data, bytes.size));
            checked++;
        }
        buffer_free(&bytes);
    }
    fclose(table);
    assert_in_range(checked, 24, 1000);
}

/* Returns how many frames the bytes held. */
static int decode_every_way(const uint8_t *bytes, size_t size)
{
    FtmsBikeData data = ftms_decode_bike_data(bytes, size);
    size_t fields = 0;
    for (int field = 0; field < FTMS_FIELD_COUNT; field++)
        fields += data.present[field];
    assert_true(fields == 0 || fields + 2 <= size);
    FtmsReply reply;
    assert_true(!ftms_decode_reply(bytes, size, &reply) || size >= 3);
    assert_true(!ftms_status_ends_control(bytes, size) || size >= 1);

    int frames = 0;
    Reader stream = reader_over(bytes, size);
    for (DirconFrame frame; dircon_parse(&stream, &frame) == DIRCON_COMPLETE; frames++) {
        assert_true(frame.value >= bytes && frame.value + frame.value_size <= bytes + size);
        assert_true(!dircon_lists(&frame, 0) || frame.value_size >= 16);
        assert_false(dircon_lists(&frame, FTMS_SERVICE));
    }
    return frames;
}

/* Each packet touches a page that cannot be read, so a stray read faults in any build. */
static void no_bytes_make_a_decoder_read_out_of_bounds(void **state)
{
    size_t page = sysconf(_SC_PAGESIZE);
    uint8_t *pages = mmap(NULL, 3 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_int_equal(mprotect(pages + page, page, PROT_READ | PROT_WRITE), 0);
    Random random = random_stream(1, 0);
    int frames = 0;
    for (int round = 0; round < 200000; round++) {
        size_t size = random_below(&random, 90);
        uint8_t *bytes = round % 4 ? pages + 2 * page - size : pages + page;
        for (size_t i = 0; i < size; i++)
            bytes[i] = random_next(&random);
        if (size > 0 && round % 5 == 0)
            bytes[0] = 0x80;
        if (size >= DIRCON_HEADER_SIZE && round % 3 == 0) { /* a header that is nearly right */
            bytes[0] = 1;
            bytes[1] %= 8;
            bytes[4] = 0;
            bytes[5] = size - DIRCON_HEADER_SIZE + random_below(&random, 3) - 1;
        }
        frames += decode_every_way(bytes, size);
    }
    assert_in_range(frames, 30000, 200000);
    munmap(pages, 3 * page);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bike_data_gives_only_the_flagged_fields),
        cmocka_unit_test(half_a_field_is_no_field),
        cmocka_unit_test(a_road_becomes_a_simulation_command),
        cmocka_unit_test(an_absurd_road_never_wraps_round),
        cmocka_unit_test(frames_are_big_endian_around_little_endian_values),
        cmocka_unit_test(a_frame_is_taken_only_when_its_last_byte_is_there),
        cmocka_unit_test(another_version_or_a_huge_length_breaks_the_stream),
        cmocka_unit_test(a_vendors_uuid_is_not_mistaken_for_a_standard_one),
        cmocka_unit_test(recorded_packets_decode_to_their_values),
        cmocka_unit_test(no_bytes_make_a_decoder_read_out_of_bounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
