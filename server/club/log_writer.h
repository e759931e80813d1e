/* One race's log on its way to the disk. What cannot be written waits in memory until it can. */
#pragma once

#include "server/race/runner.h"
#include "server/store/data_folder.h"
#include "server/store/reserve.h"

typedef struct LogWriter LogWriter;

/* Appends after the bytes that the race's first report says to keep. If the file holds racing
 * beyond those, it is first saved under another name. `folder` is borrowed. */
LogWriter *log_writer_create(const DataFolder *folder, const RaceReport *first);
/* Whatever is still waiting is lost. The log of a race that has not ended keeps its reserve. */
void log_writer_destroy(LogWriter *log);

/* Takes the bytes of a REPORT_LOG. After an outcome or the end, the log is synced if it can be. */
void log_writer_take(LogWriter *log, RaceReport *report);
/* Tries again what has failed, and renews the log's reserve. */
void log_writer_sync(LogWriter *log);

typedef struct {
    EventId event;
    RaceId race;
    Headcount field;
    bool is_failing;
    bool is_done;           /* its race has ended, and nothing is waiting */
    bool lacks_racing;      /* the race has started, and the file does not hold all of it */
    int unwritten_finishes; /* of people */
} LogState;

LogState log_writer_state(const LogWriter *log);
