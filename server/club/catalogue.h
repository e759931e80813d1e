/* The courses that can be asked for by name: the built-in ones, then the club's own. */
#pragma once

#include "server/store/course_rows.h"

/* Tidies the course's name, which must be new. */
bool catalogue_add(Store *store, Course *course, Error *err);
/* *id is 0 for a built-in course. */
Course *catalogue_load(Store *store, const char *name, CourseId *id, Error *err);
CourseInfo *catalogue_list(Store *store, int *count, Error *err); /* release with free() */
