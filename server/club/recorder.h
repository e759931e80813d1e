/* The log thread. It stands between the races and the club: it appends each race's log, and
 * passes an outcome on only when the log is on disk up to it. A log that cannot be written waits
 * in memory until it can, and holds nothing up. */
#pragma once

#include "server/race/runner.h"
#include "server/store/data_folder.h"

typedef struct Recorder Recorder;

/* Both queues hold RaceReport. `folder` is borrowed, and may be NULL if no race keeps a log. */
Recorder *recorder_start(const DataFolder *folder, Queue *reports, Queue *durable, Error *err);
/* Deals with what is still queued, and ends the thread. */
void recorder_stop(Recorder *recorder);
