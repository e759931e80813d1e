/* A climb is a rise in the profile after it is tilted by the grade that riders call flat. The tilt
 * trims false flats from both ends, and makes a long level stretch split a climb as a dip does. */
#include "common/course/climbs.h"

#include "common/base/maths.h"
#include "common/base/memory.h"
#include "common/base/text.h"

#include <math.h>
#include <stdlib.h>

#define FLAT_GRADE 0.02
#define MEAN_GRADE_MIN 0.03
#define GAIN_MIN_M 20.0
#define DIP_SHARE 0.25 /* of the rise so far */
#define DIP_MIN_M 6.0
#define DIP_MAX_M 40.0

typedef struct {
    const Course *course;
    double spacing_m;
    Climb *climbs;
    size_t count, capacity;
} Search;

/* On a loop an index may lie in the second lap. */
static int within_lap(const Course *course, int index)
{
    return course->loop ? index % (course->sample_count - 1) : index;
}

static const CoursePoint *sample(const Search *search, int index)
{
    return &search->course->samples[within_lap(search->course, index)];
}

static double tilted_m(const Search *search, int index)
{
    return sample(search, index)->elevation_m - FLAT_GRADE * search->spacing_m * index;
}

static ClimbCategory categorise(double gain_m)
{
    static const double gains_m[] = {
        [CLIMB_4] = 80, [CLIMB_3] = 160, [CLIMB_2] = 320, [CLIMB_1] = 640, [CLIMB_HC] = 800};
    ClimbCategory category = CLIMB_HC;
    while (gain_m < gains_m[category])
        category--;
    return category;
}

static const char *character(const Climb *climb)
{
    if (climb->category >= CLIMB_2)
        return "Pass";
    if (climb->mean_grade >= 0.09)
        return "Wall";
    if (climb->length_m < 800)
        return "Kicker";
    return climb->mean_grade < 0.04 ? "Drag" : "Hill";
}

/* A route that is mostly one climb was named after it. */
static void name_climb(Climb *climb, const Course *course)
{
    if (climb->length_m > 0.7 * course->length_m)
        text_copy(climb->name, sizeof climb->name, course->name);
    else
        text_format(climb->name, sizeof climb->name, "%s at km %.1f", character(climb),
                    climb->summit_m / 1000);
}

static bool add_if_climb(Search *search, int foot, int top)
{
    Climb climb = {
        .start_m = within_lap(search->course, foot) * search->spacing_m,
        .summit_m =
            lesser(within_lap(search->course, top) * search->spacing_m, search->course->length_m),
        .length_m = (top - foot) * search->spacing_m,
        .summit_elevation_m = sample(search, top)->elevation_m,
    };
    climb.gain_m = climb.summit_elevation_m - sample(search, foot)->elevation_m;
    if (climb.gain_m < GAIN_MIN_M || climb.gain_m < MEAN_GRADE_MIN * climb.length_m)
        return false;
    climb.mean_grade = climb.gain_m / climb.length_m;
    for (int i = foot; i <= top; i++)
        climb.max_grade = greater(climb.max_grade, sample(search, i)->grade);
    climb.category = categorise(climb.gain_m);
    name_climb(&climb, search->course);
    search->climbs =
        memory_reserve(search->climbs, &search->capacity, search->count + 1, sizeof climb);
    search->climbs[search->count++] = climb;
    return true;
}

/* No climb passes through a loop's lowest place. */
static int first_index(const Course *course)
{
    int lowest = 0;
    for (int i = 0; course->loop && i < course->sample_count; i++)
        if (course->samples[i].elevation_m < course->samples[lowest].elevation_m)
            lowest = i;
    return lowest;
}

static int compare_summits(const void *a, const void *b)
{
    double first_m = ((const Climb *)a)->summit_m, second_m = ((const Climb *)b)->summit_m;
    return (first_m > second_m) - (first_m < second_m);
}

Climb *course_find_climbs(const Course *course, int *count)
{
    Search search = {course, course->length_m / (course->sample_count - 1)};
    int foot = first_index(course), top = foot, end = foot + course->sample_count - 1;
    for (int i = foot + 1; i <= end; i++) {
        if (tilted_m(&search, i) > tilted_m(&search, top))
            top = i;
        double rise_m = tilted_m(&search, top) - tilted_m(&search, foot);
        double dip_m = tilted_m(&search, top) - tilted_m(&search, i);
        if (i < end && dip_m < lesser(rise_m, clamp(DIP_SHARE * rise_m, DIP_MIN_M, DIP_MAX_M)))
            continue;
        if (add_if_climb(&search, foot, top))
            i = top; /* the dip may hold a smaller climb of its own */
        foot = top = i;
    }
    if (search.count > 0)
        qsort(search.climbs, search.count, sizeof(Climb), compare_summits);
    *count = search.count;
    return search.climbs;
}

const char *climb_category_name(ClimbCategory category)
{
    static const char *const names[] = {"", "4", "3", "2", "1", "HC"};
    return names[category];
}

/* ---- Placing summits, sprints and water points, as a race's organiser would ---- */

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
