/* A course as stored bytes. Values are kept whole, because a replay needs every bit. */
#include "common/course/course.h"

#include <string.h>

enum { FORMAT_VERSION = 1, SAMPLE_BYTES = 9 * 4 + 1, MARK_BYTES = 1 + 8 };
enum { FLAG_LOOP = 1, FLAG_INDOOR = 2, FLAG_ON_EARTH = 4 };

static void write_sample(Buffer *out, const CoursePoint *sample)
{
    write_f32(out, sample->x_m);
    write_f32(out, sample->y_m);
    write_f32(out, sample->elevation_m);
    write_f32(out, sample->east);
    write_f32(out, sample->north);
    write_f32(out, sample->grade);
    write_f32(out, sample->curvature_per_m);
    write_f32(out, sample->banking);
    write_f32(out, sample->width_m);
    write_u8(out, sample->surface);
}

static void read_sample(Reader *in, CoursePoint *sample)
{
    sample->x_m = read_f32(in);
    sample->y_m = read_f32(in);
    sample->elevation_m = read_f32(in);
    sample->east = read_f32(in);
    sample->north = read_f32(in);
    sample->grade = read_f32(in);
    sample->curvature_per_m = read_f32(in);
    sample->banking = read_f32(in);
    sample->width_m = read_f32(in);
    sample->surface = read_u8(in);
}

void course_encode(const Course *course, Buffer *out)
{
    size_t name_size = strlen(course->name);
    write_u8(out, FORMAT_VERSION);
    write_u32(out, course->sample_count);
    write_u16(out, course->mark_count);
    write_u8(out, name_size);
    buffer_append(out, course->name, name_size);
    write_f64(out, course->length_m);
    write_u8(out, (course->loop ? FLAG_LOOP : 0) | (course->indoor ? FLAG_INDOOR : 0) |
                      (course->on_earth ? FLAG_ON_EARTH : 0));
    write_u8(out, course->bike);
    write_u8(out, course->scenery);
    write_u16(out, course->usual_laps);
    write_f64(out, course->origin_latitude_deg);
    write_f64(out, course->origin_longitude_deg);
    for (int i = 0; i < course->sample_count; i++)
        write_sample(out, &course->samples[i]);
    for (int i = 0; i < course->mark_count; i++) {
        write_u8(out, course->marks[i].kind);
        write_f64(out, course->marks[i].distance_m);
    }
}

static bool read_body(Reader *in, Course *course)
{
    size_t name_size = read_u8(in);
    const uint8_t *name = read_bytes(in, name_size);
    if (!name || name_size >= sizeof course->name)
        return false;
    memcpy(course->name, name, name_size);
    course->length_m = read_f64(in);
    uint8_t flags = read_u8(in);
    course->loop = flags & FLAG_LOOP;
    course->indoor = flags & FLAG_INDOOR;
    course->on_earth = flags & FLAG_ON_EARTH;
    course->bike = read_u8(in);
    course->scenery = read_u8(in);
    course->usual_laps = read_u16(in);
    course->origin_latitude_deg = read_f64(in);
    course->origin_longitude_deg = read_f64(in);
    for (int i = 0; i < course->sample_count; i++)
        read_sample(in, &course->samples[i]);
    for (int i = 0; i < course->mark_count; i++) {
        course->marks[i].kind = read_u8(in);
        course->marks[i].distance_m = read_f64(in);
    }
    return !in->failed;
}

static Course *refuse_damaged(Error *err)
{
    error_set(err, ERR_MALFORMED, "the stored course is damaged or cut short");
    return NULL;
}

Course *course_decode(Reader *in, Error *err)
{
    int version = read_u8(in);
    if (version > FORMAT_VERSION) {
        error_set(err, ERR_UNSUPPORTED, "the course was stored by a newer version of Paceline");
        return NULL;
    }
    size_t sample_count = read_u32(in);
    size_t mark_count = read_u16(in);
    if (version != FORMAT_VERSION || sample_count > COURSE_SAMPLES_MAX ||
        sample_count * SAMPLE_BYTES + mark_count * MARK_BYTES > reader_remaining(in))
        return refuse_damaged(err);

    Course *course = course_create(sample_count, mark_count);
    if (!read_body(in, course))
        refuse_damaged(err);
    else if (course_check(course, err))
        return course;
    course_destroy(course);
    return NULL;
}
