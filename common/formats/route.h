/* A route file, in any format that we read, made into a course. */
#pragma once

#include "common/course/course.h"

enum { ROUTE_FILE_MAX_BYTES = 100 * 1000 * 1000, ROUTE_WARNINGS_MAX = 8 };

/* What cleaning changed that the owner of the file should know, as sentences. */
typedef struct {
    char messages[ROUTE_WARNINGS_MAX][ERROR_MESSAGE_SIZE];
    int count;
} RouteWarnings;

/* NULL on failure, with the file, and the line where there is one, in the message. */
Course *route_load(const char *path, RouteWarnings *warnings, Error *err);
