/* Other ways to ride the same road. Each gives a new course, or NULL with the cause. */
#pragma once

#include "common/course/course.h"

typedef struct {
    bool reversed;
    double from_m; /* counted after reversing. A loop keeps its length, and its line moves there */
    bool endless;  /* an open road becomes a loop: there, and back again */
} Variation;

Course *course_vary(const Course *course, Variation variation, Error *err);
/* The same for the same road, whatever it is called. */
uint64_t course_fingerprint(const Course *course);
