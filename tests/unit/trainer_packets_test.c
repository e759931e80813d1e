/* Devices' bytes: our own, and random ones. */
#include "client/devices/device.h"
#include "client/protocols/dircon.h"
#include "client/protocols/ftms.h"
#include "common/athlete/body.h"
#include "common/base/random.h"
#include "tests/support/hex.h"
#include "tests/support/unit.h"

#include <math.h>
#include <stdlib.h>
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
    TrainerCommand command = ftms_encode_road(road);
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
    assert_road((SensorRoad){9, 99, 7, 1}, "11007da00fff00");
    assert_road((SensorRoad){-INFINITY, -99, -1, -1}, "11008360f02833");
    assert_road((SensorRoad){NAN, NAN, NAN, NAN}, "11000000002833");
}

static void frames_are_big_endian_around_little_endian_values(void **state)
{
    Buffer out = {0};
    dircon_encode(&(DirconFrame){.type = DIRCON_LIST_SERVICES, .sequence = 1}, &out);
    dircon_encode(&(DirconFrame){DIRCON_WRITE, 9, 0, uuid_parse("2ad9"), (uint8_t[]){7}, 1}, &out);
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
    assert_int_equal(channel_of_uuid(frame.uuid), CHANNEL_BIKE_DATA);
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
    Uuid uuid;
    assert_true(dircon_list_entry(&frame, 0, &uuid) && !channels_of_service(uuid));
    assert_true(dircon_list_entry(&frame, 1, &uuid) && channels_of_service(uuid));
    assert_false(dircon_list_entry(&frame, 2, &uuid));
    buffer_free(&bytes);
}

static void ant_frames_are_found_among_padding_and_damage(void **state)
{
    Buffer bytes = hex_bytes("0000a4016f2000a4ffa4016f20ea00a40340");
    Reader stream = reader_over(bytes.data, bytes.size);
    AntFrame frame;
    assert_true(ant_frame_parse(&stream, &frame));
    assert_int_equal(frame.id, ANT_STARTED);
    assert_false(ant_frame_parse(&stream, &frame));
    assert_int_equal(reader_remaining(&stream), 3); /* the start of the next */
    buffer_free(&bytes);
}

static void a_packet_before_the_link_is_ready_settles_no_role(void **state)
{
    Device *trainer = device_create("Trainer", NULL);
    Buffer bytes = hex_bytes("4000b80bc800"); /* 30 km/h at 200 W */
    device_take_packet(trainer, (RadioPacket){CHANNEL_BIKE_DATA, bytes.data, bytes.size}, 1000);
    assert_int_equal(device_status(trainer, 1000).offers, 0);
    device_connected(trainer, CHANNEL_BIT(CHANNEL_BIKE_DATA) | CHANNEL_BIT(CHANNEL_CONTROL_POINT),
                     1100);
    SensorRoles expected = ROLE_BIT(ROLE_POWER) | ROLE_BIT(ROLE_RESISTANCE) | ROLE_BIT(ROLE_SPEED);
    assert_int_equal(device_status(trainer, 1100).offers & expected, expected);
    buffer_free(&bytes);
    free(trainer);
}

/* A device runs every decoder of its channel, as they are run on a ride. */
static void feed_devices(Device *const devices[2], int64_t now_ms, const uint8_t *bytes,
                         size_t size)
{
    for (Channel channel = 0; channel < CHANNEL_COUNT; channel++)
        device_take_packet(devices[channel == CHANNEL_TACX_DATA || channel_info(channel)->ant_type],
                           (RadioPacket){channel, bytes, size}, now_ms);
    for (int i = 0; i < 2; i++) {
        SensorReading reading = device_read(devices[i], now_ms);
        assert_between(reading.power_w, 0, POWER_MAX_W);
        assert_between(reading.cadence_rpm, 0, 250);
        assert_between(reading.heart_rate_bpm, 0, 250);
        RadioOrder write;
        if (device_next_write(devices[i], now_ms, &write))
            device_written(devices[i], size % 2, now_ms);
        if (size == 0)
            device_calibrate(devices[i], now_ms);
    }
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
    assert_true(!ftms_decode_status(bytes, size).ends_control || size >= 1);

    int frames = 0;
    Reader stream = reader_over(bytes, size);
    for (DirconFrame frame; dircon_parse(&stream, &frame) == DIRCON_COMPLETE; frames++) {
        assert_true(frame.value >= bytes && frame.value + frame.value_size <= bytes + size);
        Uuid uuid;
        for (size_t i = 0; dircon_list_entry(&frame, i, &uuid); i++)
            assert_true((i + 1) * UUID_SIZE <= frame.value_size);
    }
    stream = reader_over(bytes, size);
    for (AntFrame frame; ant_frame_parse(&stream, &frame); frames++)
        assert_true(stream.position <= size && ant_frame_sender(&frame).type < 128);
    return frames;
}

/* Each packet touches a page that cannot be read, so a stray read faults in any build. */
static void no_bytes_make_a_decoder_read_out_of_bounds(void **state)
{
    size_t page = sysconf(_SC_PAGESIZE);
    uint8_t *pages = mmap(NULL, 3 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_int_equal(mprotect(pages + page, page, PROT_READ | PROT_WRITE), 0);
    Random random = random_stream(1, 0);
    Device *devices[] = {device_create("FTMS", NULL), device_create("FE-C", NULL)};
    for (int i = 0; i < 2; i++) {
        device_configure(devices[i], (DeviceSettings){.wheel_mm = 2105, .curve = 1});
        device_steer(devices[i], &(Demand){.target_w = 200});
        device_connected(devices[i], CHANNEL_BIT(i ? CHANNEL_ANT_TRAINER : CHANNEL_CONTROL_POINT),
                         1);
    }
    int frames = 0;
    for (int round = 0; round < 200000; round++) {
        size_t size = round % 7 == 0 ? ANT_PAGE_SIZE : random_below(&random, 90);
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
        if (size >= 4 && size <= ANT_FRAME_MAX && round % 11 == 0) { /* a sound ANT frame */
            AntFrame frame = {ANT_BROADCAST, size - 4};
            memcpy(frame.payload, bytes, frame.size);
            ant_frame_encode(&frame, bytes);
        }
        frames += decode_every_way(bytes, size);
        feed_devices(devices, 1 + round, bytes, size);
    }
    assert_in_range(frames, 30000, 200000);
    free(devices[0]);
    free(devices[1]);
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
        cmocka_unit_test(ant_frames_are_found_among_padding_and_damage),
        cmocka_unit_test(a_packet_before_the_link_is_ready_settles_no_role),
        cmocka_unit_test(no_bytes_make_a_decoder_read_out_of_bounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
