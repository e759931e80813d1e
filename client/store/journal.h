/* The seconds of a race as they are ridden, on disk, so that a client that is started again after
 * a crash still ends with one whole ride file. */
#pragma once

#include "common/base/error.h"
#include "common/formats/fit_writer.h"

typedef struct Journal Journal;

typedef struct {
    int64_t start_unix_s;
    bool on_earth;
    double lap_length_m;
    FitRecord *records; /* release with free() */
    int record_count;
} JournalContents;

/* `key` says whose race it is. Gives what an earlier run left, or no records. */
Journal *journal_open(const char *key, JournalContents *earlier, Error *err);
/* Adds the records that it does not hold yet. A failure only costs the safety net. */
void journal_extend(Journal *journal, const JournalContents *contents);
/* Removes the file unless `keep`. Accepts NULL. */
void journal_close(Journal *journal, bool keep);
