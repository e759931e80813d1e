/* The seconds of a ride as they are ridden, on disk, so that a crash or a power cut loses none. */
#pragma once

#include "client/store/profiles.h"
#include "common/athlete/ride_summary.h"
#include "common/formats/fit_writer.h"

typedef struct Journal Journal;

typedef struct {
    int64_t start_unix_s;
    char title[RIDE_TITLE_SIZE];
    double ftp_w;
    double lap_length_m;
    bool on_earth, from_trainer;
    bool is_event;      /* the rider may yet go back to it */
    bool was_saved;     /* as far as it went; going back replaces that file */
    bool has_more;      /* than has been saved */
    FitRecord *records; /* release with free() */
    int record_count;
} JournalContents;

/* `key` says whose ride it is. Gives what an earlier run left, or no records. */
Journal *journal_open(Profile profile, const char *key, JournalContents *earlier, Error *err);
bool journal_has_key(const Journal *journal, const char *key);
/* Whether another running program has it open. */
bool journal_is_in_use(Profile profile, const char *key);
/* Writes the records that are new, or that were not `settled` last time. The disk has them within
 * a second, and nobody waits for it. A failure only costs the safety net. */
void journal_extend(Journal *journal, const JournalContents *contents, int settled);
/* Notes in it that `contents` have been saved. */
void journal_mark_saved(Journal *journal, JournalContents *contents);
/* Removes the file unless `keep`. Accepts NULL. */
void journal_close(Journal *journal, bool keep);

/* A ride that was never saved, and that no running program is writing, after `skipped` others.
 * NULL if there is none. */
Journal *journal_open_unfinished(Profile profile, int skipped, JournalContents *contents);
