/* A route file, in any format that we read, made into a course. */
#pragma once

#include "common/course/track.h"

enum { ROUTE_FILE_MAX_BYTES = 100 * 1000 * 1000 };

/* NULL on failure, with the file, and the line where there is one, in the message. */
Course *route_load(const char *path, Warnings *warnings, Error *err);
/* The same for a file in memory. A route that has no name takes `file_name`, less its folder and
 * extension. */
Course *route_decode(const void *data, size_t size, const char *file_name, Warnings *warnings,
                     Error *err);
