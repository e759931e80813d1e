/* Devices record at uneven times, and some split one second over several records. */
#include "common/formats/activity.h"

#include "common/base/file.h"
#include "common/base/memory.h"
#include "common/formats/fit_reader.h"

#include <stdlib.h>

typedef struct {
    Activity *activity;
    size_t capacity;
    uint32_t time_s; /* of the last sample */
    bool has_power;
} ActivityReading;

static bool append(ActivityReading *reading, ActivitySample sample, Error *err)
{
    Activity *activity = reading->activity;
    if (activity->count == ACTIVITY_MAX_S)
        return error_set(err, ERR_RANGE, "the ride is longer than the limit of %d hours",
                         ACTIVITY_MAX_S / 3600);
    activity->samples = memory_reserve(activity->samples, &reading->capacity, activity->count + 1,
                                       sizeof *activity->samples);
    activity->samples[activity->count++] = sample;
    return true;
}

static bool take_field(const FitMessage *record, int field, int64_t max, int *out)
{
    int64_t value;
    if (!fit_integer(record, field, &value) || value < 0 || value > max)
        return false;
    *out = value;
    return true;
}

static bool on_message(void *context, const FitMessage *message, Error *err)
{
    ActivityReading *reading = context;
    Activity *activity = reading->activity;
    if (message->number != FIT_RECORD)
        return true;
    int64_t gap_s = message->timed ? (int64_t)message->time_s - reading->time_s : 1;
    reading->time_s = message->time_s;
    if (activity->count > 0 && gap_s <= ACTIVITY_HOLD_MAX_S)
        for (int64_t held_s = 1; held_s < gap_s; held_s++)
            if (!append(reading, activity->samples[activity->count - 1], err))
                return false;
    if ((activity->count == 0 || gap_s != 0) &&
        !append(reading, (ActivitySample){0, ACTIVITY_ABSENT, ACTIVITY_ABSENT}, err))
        return false;

    ActivitySample *sample = &activity->samples[activity->count - 1];
    reading->has_power |= take_field(message, FIT_RECORD_POWER, UINT16_MAX, &sample->power_w);
    take_field(message, FIT_RECORD_CADENCE, UINT8_MAX, &sample->cadence_rpm);
    take_field(message, FIT_RECORD_HEART_RATE, UINT8_MAX, &sample->heart_rate_bpm);
    if (sample->heart_rate_bpm == 0) /* how some programs say that there is no strap */
        sample->heart_rate_bpm = ACTIVITY_ABSENT;
    return true;
}

Activity *activity_decode(const void *data, size_t size, Error *err)
{
    ActivityReading reading = {.activity = memory_zeroed(1, sizeof(Activity))};
    if (fit_read(data, size, on_message, &reading, err)) {
        if (reading.has_power)
            return reading.activity;
        error_set(err, ERR_MALFORMED, "the file has no power readings to ride on");
    }
    activity_destroy(reading.activity);
    return NULL;
}

Activity *activity_load(const char *path, Error *err)
{
    Buffer file = {0};
    if (!file_read(path, ACTIVITY_FILE_MAX_BYTES, &file, err))
        return NULL;
    Activity *activity = activity_decode(file.data, file.size, err);
    buffer_free(&file);
    if (!activity)
        error_prefix(err, "%s", path);
    return activity;
}

void activity_destroy(Activity *activity)
{
    if (!activity)
        return;
    free(activity->samples);
    free(activity);
}
