/* The courses compiled into the server. */
#pragma once

#include "common/course/course.h"

int builtin_course_count(void);
const char *builtin_course_name(int index);
/* A new course, or NULL when none has that name (in any case). */
Course *builtin_course_create(const char *name);
