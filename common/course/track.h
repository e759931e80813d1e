/* A line of places as a file gives it, and its cleaning into a course. */
#pragma once

#include "common/base/warnings.h"
#include "common/course/course.h"
#include "common/course/earth.h"

enum { TRACK_POINTS_MAX = 2000000 };

typedef struct {
    Place place;
    double elevation_m; /* NAN where the file has none */
    bool starts_piece;  /* the first point of one of the file's tracks or segments */
} TrackPoint;

/* All zero is empty. */
typedef struct {
    char name[COURSE_NAME_SIZE];
    TrackPoint *points;
    size_t count, capacity;
} Track;

void track_free(Track *track);
/* Refuses a place that is not on earth, and a point beyond TRACK_POINTS_MAX. Skips one at exactly
 * 0, 0, which is how devices say that they have no fix. */
bool track_add(Track *track, TrackPoint point, Error *err);
/* Takes `text` as the name, on one line and without blanks around it. */
void track_set_name(Track *track, const char *text);

/* The track must have a name, and loses the points that cleaning drops. NULL on failure. */
Course *track_to_course(Track *track, Warnings *warnings, Error *err);
