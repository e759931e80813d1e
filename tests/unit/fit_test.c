/* FIT files: ours read back, other devices' habits built byte by byte, and damage. */
#include "common/base/file.h"
#include "common/base/random.h"
#include "common/base/text.h"
#include "common/formats/activity.h"
#include "common/formats/fit_reader.h"
#include "common/formats/fit_writer.h"
#include "common/formats/route.h"
#include "tests/support/unit.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { RIDE_S = 100, START_UNIX_S = 1800000000 };

/* 100 s north at 10 m/s and 2%, in laps of 250 m. The pulse is missing at first. */
static Buffer write_ride(bool on_earth)
{
    FitRecord records[RIDE_S + 2];
    for (int i = 0; i <= RIDE_S; i++)
        records[i] = (FitRecord){.time_s = i,
                                 .latitude_deg = -33.9 + i * 10 / 111194.9,
                                 .longitude_deg = -70.6,
                                 .elevation_m = -5 + i * 0.2,
                                 .grade = 0.02,
                                 .distance_m = i * 10,
                                 .speed_mps = 10,
                                 .power_w = 200 + i,
                                 .cadence_rpm = 90,
                                 .heart_rate_bpm = i < 10 ? FIT_ABSENT : 150};
    records[RIDE_S + 1] = records[RIDE_S - 1]; /* out of order, so left out */
    Buffer file = {0};
    fit_write_ride(&(FitRide){.start_unix_s = START_UNIX_S,
                              .utc_offset_s = -3 * 3600,
                              .on_earth = on_earth,
                              .lap_length_m = 250,
                              .records = records,
                              .record_count = RIDE_S + 2},
                   &file);
    return file;
}

/* Appends a whole file, with the short header, around these records. */
static void wrap(const uint8_t *records, size_t size, Buffer *out)
{
    size_t start = out->size;
    buffer_append(out, "\x0C\x10\0\0", 4);
    write_u32(out, size);
    buffer_append(out, ".FIT", 4);
    buffer_append(out, records, size);
    write_u16(out, fit_crc(out->data + start, out->size - start));
}

typedef struct {
    int message, field, count;
    int64_t sum;
} FieldSum;

static bool add_field(void *context, const FitMessage *message, Error *err)
{
    FieldSum *total = context;
    int64_t value;
    if (message->number == total->message && fit_integer(message, total->field, &value)) {
        total->count++;
        total->sum += value;
    }
    return true;
}

static FieldSum sum_of(const Buffer *file, int message, int field)
{
    FieldSum total = {message, field};
    assert_true(fit_read(file->data, file->size, add_field, &total, NULL));
    return total;
}

static void the_checksum_is_crc16_arc(void **state)
{
    assert_int_equal(fit_crc((const uint8_t *)"123456789", 9), 0xBB3D);
}

static void a_ride_is_virtual_and_its_laps_add_up(void **state)
{
    Buffer file = write_ride(false);
    assert_int_equal(fit_crc(file.data, FIT_HEADER_LONG), 0);
    assert_int_equal(sum_of(&file, FIT_SESSION, 5).sum, 2);
    assert_int_equal(sum_of(&file, FIT_SESSION, 6).sum, 58);
    assert_int_equal(sum_of(&file, FIT_SESSION, 26).sum, 4);
    assert_int_equal(sum_of(&file, FIT_LAP, 8).count, 4);
    for (int field = 7; field <= 9; field++) {
        assert_int_equal(sum_of(&file, FIT_LAP, field).sum, 100000);
        assert_int_equal(sum_of(&file, FIT_SESSION, field).sum, 100000);
    }
    assert_int_equal(sum_of(&file, FIT_SESSION, 16).sum, 150);
    assert_int_equal(sum_of(&file, FIT_SESSION, 21).sum, 300);
    assert_int_equal(sum_of(&file, FIT_SESSION, 22).sum, 20);
    assert_int_equal(sum_of(&file, FIT_SESSION, 48).sum, 25050);
    int64_t end_s = START_UNIX_S - FIT_EPOCH_UNIX_S + RIDE_S;
    assert_int_equal(sum_of(&file, FIT_ACTIVITY, FIT_TIMESTAMP).sum, end_s);
    assert_int_equal(sum_of(&file, FIT_ACTIVITY, 5).sum, end_s - 3 * 3600);
    assert_int_equal(sum_of(&file, FIT_RECORD, FIT_RECORD_LATITUDE).count, 0);
    buffer_free(&file);
}

static void a_ride_reads_back_as_readings_and_as_a_road(void **state)
{
    Buffer file = write_ride(true);
    Activity *activity = activity_decode(file.data, file.size, NULL);
    assert_int_equal(activity->count, RIDE_S + 1);
    assert_int_equal(activity->samples[9].heart_rate_bpm, ACTIVITY_ABSENT);
    assert_int_equal(activity->samples[10].heart_rate_bpm, 150);
    assert_int_equal(activity->samples[RIDE_S].power_w, 300);
    activity_destroy(activity);

    Course *course = route_decode(file.data, file.size, "a/Monday.FIT", &(Warnings){0}, NULL);
    assert_string_equal(course->name, "Monday");
    assert_near(course->length_m, 1000, 0.1);
    assert_near(course->origin_longitude_deg, -70.6, 1e-6);
    assert_near(course_at(course, 500).elevation_m, 5, 0.1);
    course_destroy(course);
    buffer_free(&file);
}

static void values_too_large_are_clamped_short_of_no_value(void **state)
{
    Buffer file = {0};
    FitRecord record = {.power_w = 70000, .heart_rate_bpm = 255, .elevation_m = -900, .grade = -9};
    fit_write_ride(&(FitRide){START_UNIX_S, .records = &record, .record_count = 1}, &file);
    assert_int_equal(sum_of(&file, FIT_RECORD, FIT_RECORD_POWER).sum, 65534);
    assert_int_equal(sum_of(&file, FIT_RECORD, FIT_RECORD_HEART_RATE).sum, 254);
    assert_int_equal(sum_of(&file, FIT_RECORD, FIT_RECORD_GRADE).sum, -32768);
    assert_int_equal(sum_of(&file, FIT_LAP, FIT_INDEX).count, 1);
    buffer_free(&file);
}

// clang-format off
static const uint8_t habits[] = {
    /* Big-endian, with a field of the wrong size and two bytes of developer data. */
    0x60, 0, 1, 0, 20, 3, 253, 4, 0x86, 5, 3, 0x86, 7, 2, 0x84, 1, 0, 2, 0,
    0x00, 0, 0, 1, 30, 9, 9, 9, 1, 44, 7, 7, /* 300 W at 286 s */
    /* Little-endian, for compressed timestamps: power and cadence. */
    0x41, 0, 0, 20, 0, 2, 7, 2, 0x84, 4, 1, 0x02,
    0xA0 | 1, 250, 0, 0xFF,  /* 289 s, over the five bits' end */
    0xA0 | 1, 0xFF, 0xFF, 85, /* the same second again */
    0xA0 | 30, 100, 0, 60,    /* 318 s, after a pause */
};
// clang-format on

static void other_devices_habits_are_read(void **state)
{
    Buffer file = {0};
    wrap(habits, sizeof habits, &file);
    wrap(habits, sizeof habits, &file);
    Activity *activity = activity_decode(file.data, file.size, NULL);
    static const int power_w[] = {300, 300, 300, 250, 100}, cadence_rpm[] = {-1, -1, -1, 85, 60};
    assert_int_equal(activity->count, 10);
    for (int i = 0; i < activity->count; i++) {
        assert_int_equal(activity->samples[i].power_w, power_w[i % 5]);
        assert_int_equal(activity->samples[i].cadence_rpm, cadence_rpm[i % 5]);
    }
    activity_destroy(activity);
    buffer_free(&file);
}

static void assert_refused(const Buffer *file, size_t size, const char *cause)
{
    Error err;
    assert_null(activity_decode(file->data, size, &err));
    assert_mentions(err.message, cause);
}

static void damage_is_named(void **state)
{
    Buffer file = write_ride(true);
    for (size_t size = 0; size < file.size; size++)
        assert_refused(&file, size, size < FIT_HEADER_SHORT ? "not a FIT file" : "cut short");
    file.data[500] ^= 1;
    assert_refused(&file, file.size, "checksum");
    file.size = 0;
    wrap((const uint8_t[]){0x05, 1, 2}, 3, &file);
    assert_refused(&file, file.size, "no definition");
    file.size = 0;
    wrap((const uint8_t[]){0x40, 0, 0, 20, 0, 1, 3, 1, 0x02, 0, 140}, 11, &file);
    assert_refused(&file, file.size, "no power");
    buffer_free(&file);
}

/* The checksum is made right again, so that the damage reaches the parser. */
static void random_damage_is_refused_or_read_within_limits(void **state)
{
    Buffer ride = write_ride(true);
    Random random = random_stream(1, 1);
    int activities = 0, courses = 0;
    for (int round = 0; round < 6000; round++) {
        Buffer records = {0}, file = {0};
        if (round % 2)
            buffer_append(&records, habits, sizeof habits);
        else
            buffer_append(&records, ride.data + FIT_HEADER_LONG, ride.size - FIT_HEADER_LONG - 2);
        for (int left = random_below(&random, 6); left >= 0; left--)
            records.data[random_below(&random, records.size)] = random_next(&random);
        wrap(records.data, records.size, &file);

        Activity *activity = activity_decode(file.data, file.size, NULL);
        for (int i = 0; activity && i < activity->count; i++)
            assert_between(activity->samples[i].power_w, 0, UINT16_MAX);
        Course *course =
            round % 20 ? NULL : route_decode(file.data, file.size, "x", &(Warnings){0}, NULL);
        assert_true(!course || course_check(course, NULL));
        activities += activity != NULL;
        courses += course != NULL;
        course_destroy(course);
        activity_destroy(activity);
        buffer_free(&file);
        buffer_free(&records);
    }
    assert_between(activities, 1000, 5500);
    assert_between(courses, 50, 299);
    buffer_free(&ride);
}

static void gpsbabel_reads_our_ride(void **state)
{
    Buffer file = write_ride(true);
    char path[] = "/tmp/paceline-fit-XXXXXX", command[200], table[32768] = "";
    int descriptor = mkstemp(path);
    assert_true(file_write_all(descriptor, file.data, file.size));
    close(descriptor);
    FILE *output = popen(text_format(command, sizeof command,
                                     "TZ=UTC gpsbabel -t -i garmin_fit -f %s -o unicsv -F -", path),
                         "r");
    size_t size = fread(table, 1, sizeof table - 1, output);
    int status = pclose(output);
    unlink(path);
    buffer_free(&file);
    assert_int_equal(status, 0);
    assert_between(size, 1, sizeof table - 2);
    assert_mentions(table, "Latitude,Longitude,Altitude,Speed,Heartrate,Cadence,Power,Date,Time");
    assert_mentions(table,
                    "\n101,-33.891007,-70.600000,15.0,10.00,150,90,300.0,2027/01/15,08:01:40");
    assert_null(strstr(table, "\n102,"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_checksum_is_crc16_arc),
        cmocka_unit_test(a_ride_is_virtual_and_its_laps_add_up),
        cmocka_unit_test(a_ride_reads_back_as_readings_and_as_a_road),
        cmocka_unit_test(values_too_large_are_clamped_short_of_no_value),
        cmocka_unit_test(other_devices_habits_are_read),
        cmocka_unit_test(damage_is_named),
        cmocka_unit_test(random_damage_is_refused_or_read_within_limits),
        cmocka_unit_test(gpsbabel_reads_our_ride),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
