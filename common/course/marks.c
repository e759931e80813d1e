/* Summits, sprints and water points, put where a race's organiser would put them. */
#include "common/base/maths.h"
#include "common/base/memory.h"
#include "common/course/climbs.h"

#include <math.h>
#include <stdlib.h>

#define SPRINT_EVERY_M 25000.0
#define SPRINT_ROAD_MIN_M 2000.0 /* a shorter loop sprints for its line */
#define RUN_IN_M 300.0
#define SEARCH_STEP_M 25.0
#define BEND_AS_GRADE_M 5.0 /* a bend of 100 m radius spoils a sprint as much as 5% does */
#define WATER_EVERY_M 10000.0
#define WATER_ROAD_MIN_M 8000.0
#define APART_M 150.0
#define HILLOCK_MIN_M 3.0

enum { SUMMITS_MAX = 600, WATER_STRETCHES_MIN = 4 };

static void add_mark(Course *course, MarkKind kind, double distance_m)
{
    course->marks[course->mark_count++] = (CourseMark){kind, distance_m};
}

static bool is_crowded(const Course *course, double distance_m)
{
    for (int i = 0; i < course->mark_count; i++)
        if (fabs(course->marks[i].distance_m - distance_m) < APART_M)
            return true;
    return false;
}

static void add_water(Course *course)
{
    int stretches = greater(WATER_STRETCHES_MIN, ceil(course->length_m / WATER_EVERY_M));
    for (int i = 1; i < stretches && course->length_m >= WATER_ROAD_MIN_M; i++)
        add_mark(course, MARK_WATER, course->length_m * i / stretches);
}

/* A road with no climb has its summit on the highest free place that stands out at all. */
static void add_hillock(Course *course)
{
    double spacing_m = course->length_m / (course->sample_count - 1), summit_m = 0;
    double highest_m = course->samples[0].elevation_m + HILLOCK_MIN_M;
    for (int i = 1; i + 1 < course->sample_count; i++) {
        const CoursePoint *sample = &course->samples[i];
        if (sample->elevation_m > highest_m && sample->elevation_m >= sample[-1].elevation_m &&
            sample->elevation_m >= sample[1].elevation_m && !is_crowded(course, i * spacing_m)) {
            highest_m = sample->elevation_m;
            summit_m = i * spacing_m;
        }
    }
    if (summit_m > 0)
        add_mark(course, MARK_SUMMIT, summit_m);
}

static void add_summits(Course *course)
{
    int count;
    Climb *climbs = course_find_climbs(course, &count);
    for (int i = 0; i < count && i < SUMMITS_MAX; i++)
        add_mark(course, MARK_SUMMIT, climbs[i].summit_m);
    free(climbs);
    if (count == 0)
        add_hillock(course);
}

static double run_in_fault(const Course *course, double line_m)
{
    double fault = 0;
    for (int step = 0; step * SEARCH_STEP_M <= RUN_IN_M; step++) {
        CoursePoint point = course_at(course, line_m - step * SEARCH_STEP_M);
        fault += fabsf(point.grade) + BEND_AS_GRADE_M * fabsf(point.curvature_per_m);
    }
    return fault;
}

/* On the flattest and straightest run-in within the middle half of a stretch. */
static void add_sprint(Course *course, double from_m, double length_m)
{
    double best_m = 0, best_fault = INFINITY;
    for (int step = 0; step * SEARCH_STEP_M < length_m / 2; step++) {
        double line_m = round(from_m + length_m / 4) + step * SEARCH_STEP_M;
        double fault = run_in_fault(course, line_m);
        if (fault < best_fault && !is_crowded(course, line_m)) {
            best_fault = fault;
            best_m = line_m;
        }
    }
    if (best_m > 0)
        add_mark(course, MARK_SPRINT, best_m);
}

static void add_sprints(Course *course)
{
    int stretches = ceil(course->length_m / SPRINT_EVERY_M);
    if (course->length_m >= SPRINT_ROAD_MIN_M)
        for (int i = 0; i < stretches; i++)
            add_sprint(course, course->length_m * i / stretches, course->length_m / stretches);
    else if (course->loop)
        add_mark(course, MARK_SPRINT, course->length_m);
}

static int compare_marks(const void *a, const void *b)
{
    const CourseMark *first = a, *second = b;
    if (first->distance_m == second->distance_m)
        return (int)first->kind - (int)second->kind;
    return first->distance_m < second->distance_m ? -1 : 1;
}

void course_place_marks(Course *course)
{
    course->marks = memory_resize(course->marks, COURSE_MARKS_MAX, sizeof *course->marks);
    course->mark_count = 0;
    if (!course->indoor)
        add_water(course);
    add_summits(course);
    add_sprints(course);
    qsort(course->marks, course->mark_count, sizeof *course->marks, compare_marks);
}
