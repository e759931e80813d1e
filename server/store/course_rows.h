/* Stored courses. A row's road and name never change, so an event is raced on the road it was
 * announced with. */
#pragma once

#include "server/records/course_info.h"
#include "server/records/name_key.h"
#include "server/store/store.h"

CourseInfo course_info(const Course *course);

/* With a NULL `name_key` the course is in no list. */
bool store_add_course(Store *store, const Course *course, const char *name_key, CourseId *id,
                      Error *err);

typedef struct {
    CourseId id; /* 0 when there is none */
    bool retired;
} CourseListing;

bool store_find_course(Store *store, const NameKey *key, CourseListing *listing, Error *err);
bool store_set_course_retired(Store *store, CourseListing listing, Error *err);
/* In the list, and for the events that have not started. Call it inside a transaction. */
bool store_replace_course(Store *store, CourseListing old, const Course *course,
                          const char *name_key, Error *err);
Course *store_load_course(Store *store, CourseId id, Error *err);
CourseInfo *store_list_courses(Store *store, int *count, Error *err); /* release with free() */
