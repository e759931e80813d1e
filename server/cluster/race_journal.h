/* The entries of a race's journal: its reports, in order. An entry with none only says that its
 * writer has the race. */
#pragma once

#include "server/cluster/race_coding.h"

/* A race that is not over has an entry this often, even if nothing happens. */
enum { JOURNAL_EVERY_MS = 4000 };

/* How far the journal has got, for whoever writes or reads it. */
typedef struct {
    uint64_t log_bytes; /* from the start of the log */
    uint64_t last_order;
    int outcome_count;
    bool has_ended;
} JournalMark;

/* Begins an entry. */
void race_journal_begin(Buffer *entry, const JournalMark *mark);
/* For the log's bytes, an outcome or the end. Moves the mark on. */
void race_journal_add(Buffer *entry, JournalMark *mark, RaceReport *report);

/* False if the entry does not begin where the mark is. */
bool race_journal_open(Coder *entry, const JournalMark *mark);
/* Moves the mark on. False at the entry's end, and if the coder has failed. */
bool race_journal_next(Coder *entry, JournalMark *mark, RaceReport *report);
