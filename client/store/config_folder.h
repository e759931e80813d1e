/* The current profile's configuration folder, which several clients may use at once. */
#pragma once

#include "common/base/file.h"

bool config_folder_path(char out[PATH_SIZE], const char *name, Error *err);
/* Makes the folder, and waits until no other client is changing a file in it. Gives a descriptor
 * to close afterwards, or -1. */
int config_folder_lock(Error *err);
