/* What it takes to go back to a training ride after a crash, beyond what the server and the journal
 * keep. A server has one such ride for each rider, so a profile has one bookmark. */
#pragma once

#include "client/ride/coach.h"
#include "client/store/profiles.h"

typedef struct {
    int64_t start_unix_ms; /* by the server's clock, which knows the ride by it */
    Body body;             /* as in Training */
    Coach coach;
} Bookmark;

bool bookmark_save(Profile profile, const Bookmark *bookmark, Error *err);
/* Release its coach with coach_free. */
bool bookmark_load(Profile profile, Bookmark *out, Error *err);
/* Whether `now` differs from what was saved by more than the passing of time within a step. */
bool bookmark_is_behind(const Bookmark *saved, const Bookmark *now);
