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
