/* The courses compiled into the server.
 *
 * The velodrome is indoors, ridden on track bikes, and banked at 12° to 42°. The lake and the
 * island repeat 475 m of bends (radius 80 m, with one corner of 20 m) and a 700 m straight. The
 * paper's model is fitted to these figures. */
#pragma once

#include "common/course/course.h"

int builtin_course_count(void);
const char *builtin_course_name(int index);
/* A new course, or NULL when none has that name (in any case). */
Course *builtin_course_create(const char *name);
