/* Where ride files go when the rider does not say: `rides` in the client's data folder. */
#pragma once

#include "common/base/file.h"

/* Stores the bytes under a name such as 2027-01-05-193000-club-race.fit, and gives its path. No
 * other ride is ever replaced. */
bool rides_store(const Buffer *fit, int64_t start_unix_s, const char *title, char path[PATH_SIZE],
                 Error *err);
