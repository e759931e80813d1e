/* The log thread. It stands between the races and the club: it appends each race's log, and
 * passes an outcome on only when the log is on disk up to it. A log that cannot be written waits
 * in memory until it can, and holds nothing up. It also keeps the disk's reserve as large as the
 * open races need, and is the first to say that the disk is full. */
#pragma once

#include "server/race/runner.h"
#include "server/store/data_folder.h"

typedef struct LogThread LogThread;

typedef struct {
    const DataFolder *folder; /* borrowed; NULL if no race keeps a log */
    Queue *reports, *durable; /* RaceReport, from the races and to the club */
    Vitals *vitals;
} LogThreadOptions;

LogThread *log_thread_start(const LogThreadOptions *options, Error *err);
/* Deals with what is still queued, and ends the thread. False, with what is lost, if some racing
 * could not be written. */
bool log_thread_stop(LogThread *log_thread, Error *err);
