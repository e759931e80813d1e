/* The list of built-in courses, and the three of Ding et al. 2020. The paper gives their lengths
 * and little else; the bends, grades and surfaces here are those that the `paper` rider model was
 * fitted on, so a change to them changes its speeds. */
#include "server/courses/builtin.h"

#include "common/base/maths.h"
#include "common/base/memory.h"
#include "common/base/text.h"
#include "common/course/climbs.h"
#include "server/courses/circuits.h"
#include "server/courses/layout.h"

#include <math.h>
#include <strings.h>

/* Both roads repeat one block: bends, a sharp corner, more bends, a long straight. */
#define APPROACH_M 200.0
#define CORNER_M 30.0
#define DEPARTURE_M 245.0
#define STRAIGHT_M 700.0
#define BLOCK_M (APPROACH_M + CORNER_M + DEPARTURE_M + STRAIGHT_M)
#define BEND_RADIUS_M 80.0
#define CORNER_RADIUS_M 20.0
#define HILL_M (2 * BLOCK_M)
#define SHORE_ELEVATION_M 4.0
#define ROAD_WIDTH_M 8.0
#define ROAD_SPACING_M 5.0

/* Half a lap of the track is a straight, then a turn that is eased into and out of. */
#define TRACK_LAP_M 250.0
#define TRACK_STRAIGHT_M 30.0
#define TRACK_EASING_M 22.5
#define TRACK_TURN_M (TRACK_LAP_M / 2 - TRACK_STRAIGHT_M - 2 * TRACK_EASING_M)
#define TRACK_STRAIGHT_BANKING 0.21 /* 12 degrees */
#define TRACK_TURN_BANKING 0.90     /* 42 degrees */
#define TRACK_WIDTH_M 7.0
#define TRACK_SPACING_M 1.0

enum { TRACK_LAPS = 18, LEFT = 1, RIGHT = -1 };

typedef struct {
    int heading_deg; /* of the block's straight, anticlockwise from east */
    int corner;      /* LEFT or RIGHT */
    double sway;     /* from 0 to 1: how late the bends swing towards the corner's side */
} Block;

/* The headings were searched for so that each loop closes to within 0.2 m. */
static const Block lake_blocks[] = {
    {-10, RIGHT, 0.4}, {46, LEFT, 0.7},  {105, LEFT, 0.3}, {162, LEFT, 0.5}, {201, LEFT, 0.3},
    {164, RIGHT, 0.6}, {215, LEFT, 0.6}, {285, LEFT, 0.6}, {343, LEFT, 0.6}, {360, LEFT, 0.3},
};
static const Block island_blocks[] = {
    {50, LEFT, 0.3},   {-21, RIGHT, 0.3}, {39, LEFT, 0.3},   {88, LEFT, 0.5},  {39, RIGHT, 0.4},
    {111, LEFT, 0.5},  {159, LEFT, 0.5},  {125, RIGHT, 0.7}, {175, LEFT, 0.4}, {227, LEFT, 0.7},
    {179, RIGHT, 0.3}, {144, RIGHT, 0.7}, {211, LEFT, 0.4},  {266, LEFT, 0.6}, {233, RIGHT, 0.6},
    {296, LEFT, 0.7},  {342, LEFT, 0.5},  {287, RIGHT, 0.7}, {327, LEFT, 0.6}, {360, LEFT, 0.7},
};

/* Three bends, the middle one to `side`, whose lengths add up to a turn of `turn_rad`. */
static void add_bends(Layout *layout, double length_m, double turn_rad, int side, double sway)
{
    double middle_m = (length_m + side * BEND_RADIUS_M * turn_rad) / 2;
    layout_add_arc(layout, (length_m - middle_m) * sway, -side / BEND_RADIUS_M);
    layout_add_arc(layout, middle_m, side / BEND_RADIUS_M);
    layout_add_arc(layout, (length_m - middle_m) * (1 - sway), -side / BEND_RADIUS_M);
}

static void add_block(Layout *layout, const Block *block, int entry_deg)
{
    double corner_per_m = block->corner / CORNER_RADIUS_M;
    double bends_rad = (block->heading_deg - entry_deg) * PI / 180 - CORNER_M * corner_per_m;
    add_bends(layout, APPROACH_M, bends_rad / 2, block->corner, block->sway);
    layout_add_arc(layout, CORNER_M, corner_per_m);
    add_bends(layout, DEPARTURE_M, bends_rad / 2, block->corner, 1 - block->sway);
    layout_add_arc(layout, STRAIGHT_M, 0);
}

static Course *create_road(const Block *blocks, int block_count, double max_grade, Surface surface,
                           CourseScenery scenery)
{
    Layout layout = {0};
    for (int i = 0; i < block_count; i++)
        add_block(&layout, &blocks[i], i ? blocks[i - 1].heading_deg : 0);

    Course *course = course_create(block_count * BLOCK_M / ROAD_SPACING_M + 1, 0);
    course->length_m = block_count * BLOCK_M;
    course->usual_laps = 1;
    course->scenery = scenery;
    layout_trace_loop(&layout, course);
    for (int i = 0; i < course->sample_count; i++) {
        CoursePoint *sample = &course->samples[i];
        double phase_rad = 2 * PI * fmod(i * ROAD_SPACING_M, HILL_M) / HILL_M;
        sample->grade = max_grade * sin(phase_rad);
        sample->elevation_m =
            SHORE_ELEVATION_M + max_grade * HILL_M / (2 * PI) * (1 - cos(phase_rad));
        sample->width_m = ROAD_WIDTH_M;
        sample->surface = surface;
    }
    return course;
}

static Course *create_lake(void)
{
    return create_road(lake_blocks, COUNT_OF(lake_blocks), 0.01, SURFACE_TARMAC, SCENERY_LAKE);
}

static Course *create_island(void)
{
    return create_road(island_blocks, COUNT_OF(island_blocks), 0.02, SURFACE_ROUGH_TARMAC,
                       SCENERY_ISLAND);
}

/* Ridden anticlockwise, with the line in the middle of the home straight. */
static Course *create_velodrome(void)
{
    double turn_per_m = PI / (TRACK_TURN_M + TRACK_EASING_M);
    Layout layout = {0};
    for (int half = 0; half < 2; half++) {
        layout_add_arc(&layout, TRACK_STRAIGHT_M / 2, 0);
        layout_add_spiral(&layout, TRACK_EASING_M, 0, turn_per_m);
        layout_add_arc(&layout, TRACK_TURN_M, turn_per_m);
        layout_add_spiral(&layout, TRACK_EASING_M, turn_per_m, 0);
        layout_add_arc(&layout, TRACK_STRAIGHT_M / 2, 0);
    }

    Course *course = course_create(TRACK_LAP_M / TRACK_SPACING_M + 1, 0);
    course->length_m = TRACK_LAP_M;
    course->usual_laps = TRACK_LAPS;
    course->indoor = true;
    course->bike = BIKE_TRACK;
    layout_trace_loop(&layout, course);
    for (int i = 0; i < course->sample_count; i++) {
        CoursePoint *sample = &course->samples[i];
        double share = sample->curvature_per_m / turn_per_m;
        sample->banking =
            lerp(TRACK_STRAIGHT_BANKING, TRACK_TURN_BANKING, share * share * (3 - 2 * share));
        sample->width_m = TRACK_WIDTH_M;
        sample->surface = SURFACE_TRACK;
    }
    return course;
}

static const struct {
    const char *name;
    Course *(*create)(void);
} builtins[] = {
    {"velodrome", create_velodrome},
    {"lake", create_lake},
    {"island", create_island},
    {"mountain", circuit_create_mountain},
    {"criterium", circuit_create_criterium},
};

int builtin_course_count(void)
{
    return COUNT_OF(builtins);
}

const char *builtin_course_name(int index)
{
    return builtins[index].name;
}

Course *builtin_course_create(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(builtins); i++) {
        if (strcasecmp(name, builtins[i].name) != 0)
            continue;
        Course *course = builtins[i].create();
        text_copy(course->name, sizeof course->name, builtins[i].name);
        course->loop = true;
        course->samples[course->sample_count - 1] = course->samples[0];
        course_place_marks(course);
        return course;
    }
    return NULL;
}
