/* FIT workouts: a list of steps, some of which say "go back to an earlier one, so many times". */
#include "common/formats/workout_readers.h"

#include "common/athlete/body.h"
#include "common/base/maths.h"
#include "common/base/memory.h"
#include "common/base/text.h"
#include "common/formats/fit_reader.h"

#include <stdlib.h>

enum { FIT_WORKOUT = 26, FIT_WORKOUT_STEP = 27, FILE_WORKOUT = 5 };
enum { WORKOUT_SPORT = 4, WORKOUT_NAME = 8, SPORT_RUNNING = 1, SPORT_CYCLING = 2 };
enum {
    STEP_NAME = 0,
    STEP_ENDS_BY = 1,
    STEP_LENGTH = 2,
    STEP_TARGET = 3,
    STEP_NOTES = 8,
    STEP_SECOND_TARGET = 19
};
enum { BY_TIME = 0, BY_DISTANCE = 1, BY_BUTTON = 5, BY_REPEAT = 6 };
enum {
    TARGET_OPEN = 2,
    TARGET_CADENCE = 3,
    TARGET_POWER = 4,
    TARGET_POWER_3S = 7,
    TARGET_POWER_LAP = 10
};
enum { WATTS_OFFSET = 1000 };

typedef struct {
    int step, cue; /* how many the workout had */
    double at_s;
} StepStart;

typedef struct {
    Workout *workout;
    Warnings *warnings;
    bool is_workout;
    StepStart *places; /* where each of the file's steps begins */
    size_t count, capacity;
} WorkoutReader;

static int64_t field(const FitMessage *message, int number, int64_t otherwise)
{
    int64_t value;
    return fit_integer(message, number, &value) ? value : otherwise;
}

/* A target is four fields in a row: its kind, a zone, and a low and a high value. */
static void read_target(WorkoutReader *reading, const FitMessage *message, int first,
                        WorkoutStep *step)
{
    int64_t kind = field(message, first, TARGET_OPEN), zone = field(message, first + 1, 0);
    int64_t low = field(message, first + 2, 0), high = field(message, first + 3, low);
    double middle = (double)((low ? low : high) + (high ? high : low)) / 2;
    bool is_power = kind == TARGET_POWER || (kind >= TARGET_POWER_3S && kind <= TARGET_POWER_LAP);
    if (kind == TARGET_CADENCE) {
        step->cadence_rpm = (int)clamp(middle, 0, UINT8_MAX);
    } else if (is_power && zone >= 1 && zone <= POWER_ZONE_COUNT) {
        step->kind = STEP_OF_FTP;
        step->from = step->to = workout_zone_share((int)zone);
    } else if (is_power && middle > 0) {
        step->kind = greater(low, high) > WATTS_OFFSET ? STEP_IN_WATTS : STEP_OF_FTP;
        step->from = step->to = step->kind == STEP_IN_WATTS ? middle - WATTS_OFFSET : middle / 100;
    } else if (kind != TARGET_OPEN && first == STEP_TARGET) {
        warnings_add(reading->warnings,
                     "steps that aim at a pulse or a speed are ridden with no target");
    }
}

static bool repeat(WorkoutReader *reading, int64_t back_to, int64_t passes, Error *err)
{
    Workout *workout = reading->workout;
    if (back_to < 0 || (size_t)back_to + 1 >= reading->count)
        return error_set(err, ERR_MALFORMED, "a repeat does not lead back to an earlier step");
    StepStart from = reading->places[back_to], to = reading->places[reading->count - 1];
    for (int64_t pass = 1; pass < passes && from.step < to.step; pass++) {
        for (int i = from.cue; i < to.cue; i++) {
            WorkoutCue cue = workout->cues[i];
            if (!workout_add_cue(workout, workout->duration_s + cue.at_s - from.at_s, 0, cue.text,
                                 err))
                return false;
        }
        for (int i = from.step; i < to.step; i++)
            if (!workout_add_step(workout, workout->steps[i], err))
                return false;
    }
    return true;
}

static bool read_step(WorkoutReader *reading, const FitMessage *message, Error *err)
{
    Workout *workout = reading->workout;
    if (reading->count == WORKOUT_STEPS_MAX)
        return error_set(err, ERR_RANGE, "the limit is %d steps", WORKOUT_STEPS_MAX);
    reading->places =
        memory_reserve(reading->places, &reading->capacity, reading->count + 1, sizeof(StepStart));
    reading->places[reading->count++] =
        (StepStart){workout->step_count, workout->cue_count, workout->duration_s};
    int64_t ends_by = field(message, STEP_ENDS_BY, BY_BUTTON),
            length = field(message, STEP_LENGTH, 0);
    if (ends_by == BY_REPEAT)
        return repeat(reading, length, field(message, STEP_TARGET + 1, 1), err);
    if (ends_by == BY_BUTTON) {
        warnings_add(reading->warnings, "steps that end on the lap button are left out");
        return true;
    }
    if (ends_by != BY_TIME)
        return error_set(err, ERR_UNSUPPORTED, "it ends by %s; only time is supported",
                         ends_by == BY_DISTANCE ? "distance" : "a sensor's value");
    WorkoutStep step = {STEP_FREE, (double)length / 1000};
    read_target(reading, message, STEP_SECOND_TARGET, &step);
    read_target(reading, message, STEP_TARGET, &step);
    char words[FIT_TEXT_SIZE];
    bool has_words = fit_text(message, STEP_NOTES, words) || fit_text(message, STEP_NAME, words);
    return workout_add_cue(workout, workout->duration_s, 0, has_words ? words : "", err) &&
           workout_add_step(workout, step, err);
}

static bool on_message(void *context, const FitMessage *message, Error *err)
{
    WorkoutReader *reading = context;
    char name[FIT_TEXT_SIZE];
    if (message->number == FIT_FILE_ID)
        reading->is_workout = field(message, 0, 0) == FILE_WORKOUT;
    if (!reading->is_workout || !reading->workout)
        return true;
    if (message->number == FIT_WORKOUT_STEP)
        return read_step(reading, message, err) || error_prefix(err, "step %zu", reading->count);
    if (message->number != FIT_WORKOUT)
        return true;
    if (fit_text(message, WORKOUT_NAME, name))
        text_copy_clean(reading->workout->name, sizeof reading->workout->name, name);
    int64_t sport = field(message, WORKOUT_SPORT, 0);
    return sport == 0 || sport == SPORT_CYCLING ||
           error_set(err, ERR_UNSUPPORTED, "this is %s",
                     sport == SPORT_RUNNING ? "a running workout" : "a workout for another sport");
}

bool workout_fit_read(const void *data, size_t size, Workout *out, Warnings *warnings, Error *err)
{
    WorkoutReader reading = {out, warnings};
    bool ok = fit_read(data, size, on_message, &reading, err);
    free(reading.places);
    return ok &&
           (reading.is_workout ||
            error_set(err, ERR_MALFORMED, "this FIT file is a ride or a course, not a workout"));
}

bool workout_fit_recognise(const void *data, size_t size)
{
    WorkoutReader reading = {0};
    fit_read(data, size, on_message, &reading, NULL);
    return reading.is_workout;
}
