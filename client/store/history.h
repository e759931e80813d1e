/* The summary of every saved ride, a file each. Watts that no device measured are never compared
 * with those that one did. */
#pragma once

#include "client/store/summary.h"

enum { HISTORY_WEEKS = 12, RECENT_DAYS = 42 };

typedef struct {
    RideSummary *rides; /* newest first */
    int count;
    /* Of rides on a trainer; or, while there is none, of the others */
    bool from_trainer;
    double best_w[PEAK_COUNT], recent_best_w[PEAK_COUNT];
    double week_loads[HISTORY_WEEKS]; /* from Monday; this week is the last */
    int64_t week_starts_unix_s[HISTORY_WEEKS];
} History;

/* Files that cannot be read are passed over. */
History history_load(Profile profile);
void history_free(History *history);
/* Marks the summary's bests, and stores it. It replaces one with the same start and file. */
bool history_add(Profile profile, RideSummary *summary, Error *err);
/* The same, with its bests as they are. */
bool history_put(Profile profile, const RideSummary *summary, Error *err);
/* Whether there is one that it would replace. */
bool history_has(Profile profile, const RideSummary *summary);

/* For reading a few at a time: the files in `folder`, oldest first. Release them with free(). */
StoredEntry *history_list(Profile profile, char folder[PATH_SIZE], int *count);
/* False if the file is no ride's summary. */
bool history_read(const char *path, RideSummary *out);
