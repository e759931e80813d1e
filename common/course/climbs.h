/* The climbs of a course, and the marks that follow from its shape. */
#pragma once

#include "common/course/course.h"

enum { CLIMB_NAME_SIZE = COURSE_NAME_SIZE };

typedef enum { CLIMB_MINOR, CLIMB_4, CLIMB_3, CLIMB_2, CLIMB_1, CLIMB_HC } ClimbCategory;

typedef struct {
    char name[CLIMB_NAME_SIZE];
    double start_m, summit_m; /* within the lap; a climb over a loop's line has the summit first */
    double length_m, gain_m, summit_elevation_m;
    double mean_grade, max_grade;
    ClimbCategory category;
} Climb;

/* In the order of their summits. Release with free(). */
Climb *course_find_climbs(const Course *course, int *count);
/* "HC", "1" to "4", or "" for a minor climb. */
const char *climb_category_name(ClimbCategory category);

/* Replaces the marks with a summit on each climb, sprints on flat straights, and water points. */
void course_place_marks(Course *course);
