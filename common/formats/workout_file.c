/* Tells a workout's format from its content, and checks that there is something to ride. */
#include "common/formats/workout_readers.h"

#include "common/athlete/workout_library.h"
#include "common/base/file.h"
#include "common/base/text.h"
#include "common/formats/charset.h"
#include "common/formats/fit_reader.h"

#include <string.h>

static bool is_zwo(const char *text)
{
    return strcasestr(text, "workout_file") || strcasestr(text, "<workout");
}

static bool is_erg(const char *text)
{
    return strcasestr(text, "[COURSE HEADER]") || strcasestr(text, "[COURSE DATA]");
}

static Buffer as_text(const void *data, size_t size)
{
    Buffer text = {0};
    charset_to_utf8(data, size, &text);
    for (size_t i = 0; i < text.size; i++)
        text.data[i] = text.data[i] ? text.data[i] : ' ';
    write_u8(&text, 0);
    return text;
}

static bool read_any(const void *data, size_t size, Workout *out, Warnings *warnings, Error *err)
{
    if (size == 0)
        return error_set(err, ERR_MALFORMED, "the file is empty");
    if (fit_recognise(data, size))
        return workout_fit_read(data, size, out, warnings, err);
    Buffer buffer = as_text(data, size);
    const char *text = (const char *)buffer.data;
    bool ok = is_erg(text) && !is_zwo(text) ? erg_read(text, out, warnings, err)
              : is_zwo(text)
                  ? zwo_read(text, out, warnings, err)
                  : error_set(err, ERR_MALFORMED, "this is not a ZWO, ERG, MRC or FIT workout");
    buffer_free(&buffer);
    return ok;
}

static bool check_rideable(const Workout *workout, Warnings *warnings, Error *err)
{
    bool has_target = false;
    for (int i = 0; i < workout->step_count; i++)
        has_target |= step_has_target(&workout->steps[i]);
    if (workout->duration_s < 1)
        return error_set(err, ERR_MALFORMED, "the workout has no steps");
    /* A file that gives 0.75 where 75 was meant asks for almost no power. */
    if (has_target && workout_mean_power_w(workout, 200) < 10)
        return error_set(err, ERR_RANGE, "the workout asks for next to no power; check its units");
    if (!has_target)
        warnings_add(warnings, "no step has a power target, so the trainer follows the road");
    return true;
}

static void name_after_file(Workout *workout, const char *path)
{
    const char *slash = strrchr(path, '/');
    char *dot = strrchr(
        text_copy_clean(workout->name, sizeof workout->name, slash ? slash + 1 : path), '.');
    if (dot && dot > workout->name)
        *dot = '\0';
}

bool workout_decode(const void *data, size_t size, const char *file_name, Workout *out,
                    Warnings *warnings, Error *err)
{
    *out = (Workout){0};
    warnings->count = 0;
    if (!read_any(data, size, out, warnings, err) || !check_rideable(out, warnings, err)) {
        workout_free(out);
        warnings->count = 0;
        return error_prefix(err, "%s", file_name);
    }
    if (!out->name[0])
        name_after_file(out, file_name);
    return true;
}

bool workout_load_named(const char *name, Workout *out, Warnings *warnings, Error *err)
{
    int built_in = workout_library_find(name);
    *out = (Workout){0};
    warnings->count = 0;
    if (built_in >= 0 && !file_exists(name)) {
        *out = workout_library_build(built_in);
        return true;
    }
    if (!strpbrk(name, "./") && !file_exists(name))
        return error_set(
            err, ERR_NOT_FOUND,
            "there is no workout or file called \"%.200s\"; see `paceline workout list`", name);
    Buffer file = {0};
    if (!file_read(name, WORKOUT_FILE_MAX_BYTES, &file, err))
        return false;
    bool ok = workout_decode(file.data, file.size, name, out, warnings, err);
    buffer_free(&file);
    return ok;
}

bool workout_file_recognise(const char *path)
{
    Buffer file = {0};
    if (!file_read(path, WORKOUT_FILE_MAX_BYTES, &file, NULL))
        return false;
    Buffer text = as_text(file.data, file.size);
    bool is_one = fit_recognise(file.data, file.size)
                      ? workout_fit_recognise(file.data, file.size)
                      : is_zwo((char *)text.data) || is_erg((char *)text.data);
    buffer_free(&text);
    buffer_free(&file);
    return is_one;
}
