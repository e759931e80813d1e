/* Where ride files go when the rider does not say: `rides` in the client's data folder. */
#pragma once

#include "client/store/summary.h"

bool rides_folder(Profile profile, char out[PATH_SIZE], Error *err);
/* For a ride that was saved elsewhere. The file need not exist. */
bool rides_usual_path(Profile profile, const RideSummary *ride, char out[PATH_SIZE], Error *err);
/* Writes the FIT file to `wanted`, and adds the ride to the history. If `wanted` is NULL or fails,
 * which sets `err`, the file gets a name such as 2027-01-05-193000-club-race.fit among the stored
 * rides, where it replaces only an earlier part of itself. False if it is nowhere. */
bool rides_save(Profile profile, const JournalContents *ride, const char *wanted,
                RideSummary *summary, Error *err);
/* Saves an unfinished ride, and closes its journal. An event can still be gone back to. */
bool rides_recover(Profile profile, Journal *journal, JournalContents *ride, RideSummary *summary,
                   Error *err);
/* The same for all of them. One that cannot be saved stays, to be offered back. */
void rides_recover_all(Profile profile);
