/* Loops written as a road book: a straight, then a turn. Two straights have no stated length, and
 * take what closes the loop. */
#include "server/courses/circuits.h"

#include "common/base/maths.h"
#include "common/base/memory.h"
#include "common/course/series.h"
#include "server/courses/layout.h"

#include <math.h>
#include <stdlib.h>

#define SPACING_M 2.0
#define GRADE_SPREAD_M 70.0

typedef struct {
    double straight_m, grade_pct;
    double turn_deg, radius_m; /* positive turns left */
    Surface surface;
} Leg;

/* The last leg runs east to the line, and the leg `southward` runs south: both are stretched. */
typedef struct {
    const Leg *legs;
    int count, southward;
    double start_elevation_m, width_m;
} RoadBook;

static const Leg mountain_legs[] = {
    /* Out of the valley, and up eleven hairpins. */
    {600, 0, 20, 200},
    {400, 2.5, 35, 120},
    {450, 5, -45, 80},
    {380, 7, 160, 15},
    {420, 8, -160, 15},
    {340, 8, 160, 14},
    {400, 9, -160, 14},
    {300, 10, 160, 13},
    {360, 7, -160, 15},
    {250, 6, 60, 60},
    {350, 4, -60, 70},
    {300, 7.5, 160, 14},
    {330, 9, -160, 13},
    {280, 11, 160, 13},
    {300, 8, -160, 14},
    {260, 7, 160, 15},
    {450, 6, -25, 150},
    {200, 3, 45, 120},
    /* Along the ridge, and down four wider ones. */
    {500, -2, -30, 200},
    {600, -5, 50, 120},
    {500, -7, -35, 140},
    {500, -7, 20, 200},
    {400, -7, 150, 20},
    {450, -8, -150, 20},
    {450, -8, 150, 20},
    {400, -7, -145, 22},
    {400, -6, 70, 110},
    {0, -6, 40, 200},
    {400, -4, 50, 160},
    {0, -1},
};

static const Leg criterium_legs[] = {
    {150, 0, 90, 24},
    {190, 3, 90, 20},
    {130, 0.5, 90, 20, SURFACE_COBBLES},
    {50, -2, -90, 20},
    {170, -2, 90, 22},
    {0, -1, 90, 26},
    {0, 0},
};

static double arc_m(const Leg *leg)
{
    return fabs(leg->turn_deg) * PI / 180 * leg->radius_m;
}

static void close_loop(Leg *legs, const RoadBook *book)
{
    double x_m = 0, y_m = 0, heading_rad = 0;
    for (const Leg *leg = legs; leg < legs + book->count; leg++) {
        double radius_m = copysign(leg->radius_m, leg->turn_deg);
        double exit_rad = heading_rad + leg->turn_deg * PI / 180;
        x_m += leg->straight_m * cos(heading_rad) + radius_m * (sin(exit_rad) - sin(heading_rad));
        y_m += leg->straight_m * sin(heading_rad) - radius_m * (cos(exit_rad) - cos(heading_rad));
        heading_rad = exit_rad;
    }
    legs[book->southward].straight_m = y_m;
    legs[book->count - 1].straight_m = -x_m;
}

/* Scales the descents so that they give back exactly what the climbs gained. */
static void balance(double *grades, int count)
{
    double up = 0, down = 0;
    for (int i = 0; i + 1 < count; i++)
        *(grades[i] > 0 ? &up : &down) += fabs(grades[i]);
    for (int i = 0; i < count; i++)
        grades[i] *= grades[i] < 0 ? up / down : 1;
}

static void lay_road(const Leg *legs, const RoadBook *book, Course *course)
{
    Grid grid = {course->sample_count, course->length_m / (course->sample_count - 1), true};
    double *grades = memory_zeroed(grid.count, sizeof *grades);
    const Leg *leg = legs;
    double leg_start_m = 0;
    for (int i = 0; i < grid.count; i++) {
        double leg_end_m = leg_start_m + leg->straight_m + arc_m(leg);
        if (i * grid.spacing_m > leg_end_m && leg + 1 < legs + book->count) {
            leg_start_m = leg_end_m;
            leg++;
        }
        grades[i] = leg->grade_pct / 100;
        /* Corners are always tarmac, for their grip. */
        bool straight = i * grid.spacing_m < leg_start_m + leg->straight_m;
        course->samples[i].surface = straight ? leg->surface : SURFACE_TARMAC;
        course->samples[i].width_m = book->width_m;
    }
    grades[grid.count - 1] = grades[0];
    balance(grades, grid.count);
    series_smooth(grades, grid, GRADE_SPREAD_M, ENDS_MIRRORED);
    double elevation_m = book->start_elevation_m;
    for (int i = 0; i + 1 < grid.count; i++) {
        course->samples[i].grade = grades[i];
        course->samples[i].elevation_m = elevation_m;
        elevation_m += (grades[i] + grades[i + 1]) / 2 * grid.spacing_m;
    }
    free(grades);
}

static Course *create(const RoadBook *book)
{
    Leg *legs = memory_copy(book->legs, book->count * sizeof *legs);
    close_loop(legs, book);
    Layout layout = {0};
    double length_m = 0;
    for (const Leg *leg = legs; leg < legs + book->count; leg++) {
        layout_add_arc(&layout, leg->straight_m, 0);
        if (leg->turn_deg != 0)
            layout_add_arc(&layout, arc_m(leg), copysign(1 / leg->radius_m, leg->turn_deg));
        length_m += leg->straight_m + arc_m(leg);
    }
    Course *course = course_create(lround(length_m / SPACING_M) + 1, 0);
    course->length_m = round(length_m);
    layout_trace_loop(&layout, course);
    lay_road(legs, book, course);
    free(legs);
    return course;
}

Course *circuit_create_mountain(void)
{
    int count = COUNT_OF(mountain_legs);
    Course *course = create(&(RoadBook){mountain_legs, count, .southward = count - 3,
                                        .start_elevation_m = 1250, .width_m = 7});
    course->usual_laps = 1;
    return course;
}

Course *circuit_create_criterium(void)
{
    int count = COUNT_OF(criterium_legs);
    Course *course = create(&(RoadBook){criterium_legs, count, .southward = count - 2,
                                        .start_elevation_m = 40, .width_m = 9});
    course->usual_laps = 10;
    course->scenery = SCENERY_TOWN;
    return course;
}
