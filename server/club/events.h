/* Planning a race. */
#pragma once

#include "server/store/event_rows.h"

enum { EVENT_PEOPLE_MAX = 4000 };

/* Of more rounds like the first. */
typedef struct {
    const int64_t *starts_ms;
    size_t count;
} LaterStarts;

/* Checks event->setup against its limits and the course, fills in its defaults, and works out the
 * event's course name, distance and ascent. */
bool event_resolve(Event *event, const Course *course, Error *err);
/* Stores a new event from its start, setup and course id; with an id of 0 the course is stored
 * with it. */
bool event_create(Store *store, Event *event, const char *name, const Course *course,
                  LaterStarts later, Error *err);
