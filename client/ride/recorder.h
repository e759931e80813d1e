/* A ride as one record for each race second. What the rider did and where that took them arrive
 * separately: while the link is down the first goes on, and the second is filled in afterwards. */
#pragma once

#include "client/sensors/sensors.h"
#include "common/base/file.h"
#include "common/course/course.h"
#include "common/event/result.h"

typedef struct Recorder Recorder;

Recorder *recorder_create(void);
/* The journal stays, for a rider who may come back to the race, if `keep_journal`. */
void recorder_destroy(Recorder *recorder, bool keep_journal);
/* Before anything is recorded: goes on from the journal of `key`, and adds to it. */
bool recorder_keep_journal(Recorder *recorder, const char *key, Error *err);

void recorder_begin(Recorder *recorder, const Course *course, int64_t gun_unix_ms);
/* Leaves a gap in the records, unless they are already there. */
void recorder_skip_to(Recorder *recorder, int second);
/* The race second that recorder_add_effort will be taken for. */
int recorder_next_second(const Recorder *recorder);
void recorder_add_effort(Recorder *recorder, SensorReading reading);
/* Places every second up to `time_s`, in a straight line from the last call. */
void recorder_add_place(Recorder *recorder, double time_s, double distance_m, double speed_mps);
/* Drops what came after the finish, and puts the last record on the line. */
void recorder_finish(Recorder *recorder, const Result *result);

bool recorder_is_empty(const Recorder *recorder);
double recorder_average_power_w(const Recorder *recorder);
/* Writes the FIT file to `wanted`. If that is NULL or fails, which sets `err`, it goes among the
 * stored rides. `path` says where it is, and is empty if nowhere. */
void recorder_save(Recorder *recorder, const char *wanted, const char *title, char path[PATH_SIZE],
                   Error *err);
