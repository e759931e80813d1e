/* Stored courses. A row never changes, so an event is raced on the road it was announced with. */
#pragma once

#include "common/course/course.h"
#include "server/store/store.h"

enum { PROFILE_POINTS = 100 };

typedef int64_t CourseId; /* 0 is none */

/* What a list shows, without the samples. */
typedef struct {
    char name[COURSE_NAME_SIZE];
    double length_m, ascent_m;
    bool loop, built_in;
    int usual_laps;
    float profile_m[PROFILE_POINTS];
} CourseInfo;

CourseInfo course_info(const Course *course);

/* With a NULL `name_key` the course is in no list. */
bool store_add_course(Store *store, const Course *course, const char *name_key, CourseId *id,
                      Error *err);
/* Leaves *id 0 when there is none. */
bool store_find_course(Store *store, const char *name_key, CourseId *id, Error *err);
Course *store_load_course(Store *store, CourseId id, Error *err);
CourseInfo *store_list_courses(Store *store, int *count, Error *err); /* release with free() */
