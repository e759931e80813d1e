/* Rounds each corner of the outline with the widest arc that stays near it, so that a slight
 * corner between far points becomes a fast sweep and a junction stays a junction. */
#include "common/course/shape.h"

#include "common/base/maths.h"
#include "common/base/memory.h"
#include "common/course/series.h"

#include <math.h>
#include <stdlib.h>

#define SPACING_M 5.0
#define CORNER_CUT_M 4.0 /* how far inside a corner its arc may pass */
#define ARC_STEP_RAD 0.05
#define STRAIGHT_RAD 1e-4
#define RACING_LINE_M 8.0 /* riders use the road's width to spread a turn over more ground */
#define WIGGLE_SPREAD_M 25.0
#define WIGGLE_PER_M                                                                               \
    0.01 /* mean curvature nearby: up to here a wiggle, from twice this a corner                   \
          */
#define RADIUS_MIN_M 6.0

typedef struct {
    ShapePoint *points;
    size_t count, capacity;
} Path;

static void path_add(Path *path, MapPoint at, double along_m)
{
    path->points =
        memory_reserve(path->points, &path->capacity, path->count + 1, sizeof *path->points);
    path->points[path->count++] = (ShapePoint){at, along_m};
}

typedef struct {
    const Corner *corners;
    size_t last;
    bool loop;
} Polygon;

/* On a loop the last corner is the first again. An open road's ends are their own neighbours. */
static size_t before(const Polygon *polygon, size_t index)
{
    return index > 0 ? index - 1 : polygon->loop ? polygon->last - 1 : 0;
}

static size_t after(const Polygon *polygon, size_t index)
{
    return index < polygon->last ? index + 1 : polygon->loop ? 1 : index;
}

static double turn_rad(const Polygon *polygon, size_t index)
{
    MapPoint from = polygon->corners[before(polygon, index)].at, at = polygon->corners[index].at;
    MapPoint to = polygon->corners[after(polygon, index)].at;
    if (map_distance_m(from, at) == 0 || map_distance_m(at, to) == 0)
        return 0;
    return map_turn_rad(from, at, to);
}

/* Two corners share the leg between them by how much each turns, which evens their radii. */
static double room_m(const Polygon *polygon, size_t index, size_t neighbour)
{
    double own_rad = fabs(turn_rad(polygon, index));
    return map_distance_m(polygon->corners[index].at, polygon->corners[neighbour].at) * own_rad /
           (own_rad + fabs(turn_rad(polygon, neighbour)));
}

/* How far before and after a corner its arc meets the legs. */
static double arc_reach_m(const Polygon *polygon, size_t index)
{
    return lesser(CORNER_CUT_M / tan(fabs(turn_rad(polygon, index)) / 4),
                  lesser(room_m(polygon, index, before(polygon, index)),
                         room_m(polygon, index, after(polygon, index))));
}

static double entry_heading_rad(const Polygon *polygon, size_t index)
{
    MapPoint from = polygon->corners[before(polygon, index)].at, at = polygon->corners[index].at;
    return atan2(at.y_m - from.y_m, at.x_m - from.x_m);
}

/* The corners were on the road, and arcs inside them would shorten it by about 1%. This moves each
 * outward by what gives that length back. Release with free(). */
static Corner *widen(const Polygon *polygon)
{
    Corner *corners = memory_copy(polygon->corners, (polygon->last + 1) * sizeof *corners);
    for (size_t i = 0; i <= polygon->last; i++) {
        double half_rad = turn_rad(polygon, i) / 2;
        if (fabs(half_rad) < STRAIGHT_RAD)
            continue;
        double right_m = arc_reach_m(polygon, i) * (1 - half_rad / tan(half_rad)) / sin(half_rad);
        double heading_rad = entry_heading_rad(polygon, i) + half_rad;
        corners[i].at.x_m += right_m * sin(heading_rad);
        corners[i].at.y_m -= right_m * cos(heading_rad);
    }
    return corners;
}

static void add_arc(Path *path, const Polygon *polygon, size_t index)
{
    const Corner *corner = &polygon->corners[index];
    double turn = turn_rad(polygon, index);
    if (fabs(turn) < STRAIGHT_RAD) {
        path_add(path, corner->at, corner->along_m);
        return;
    }
    double reach_m = arc_reach_m(polygon, index);
    double radius_m = reach_m / tan(turn / 2); /* negative to the right */
    double heading_rad = entry_heading_rad(polygon, index);
    MapPoint centre = {corner->at.x_m - reach_m * cos(heading_rad) - radius_m * sin(heading_rad),
                       corner->at.y_m - reach_m * sin(heading_rad) + radius_m * cos(heading_rad)};

    /* A loop starts and ends in the middle of its first arc. */
    int half = ceil(lesser(greater(fabs(turn) / 2 / ARC_STEP_RAD, reach_m / SPACING_M), reach_m));
    for (int step = index == 0 ? 0 : -half; step <= (index == polygon->last ? 0 : half); step++) {
        double share = half ? (double)step / half : 0;
        double angle_rad = heading_rad + turn * (share + 1) / 2;
        path_add(path,
                 (MapPoint){centre.x_m + radius_m * sin(angle_rad),
                            centre.y_m - radius_m * cos(angle_rad)},
                 corner->along_m + share * reach_m);
    }
}

static Shape resample(const ShapePoint *points, size_t count)
{
    Shape shape = {0};
    for (size_t i = 1; i < count; i++)
        shape.length_m += map_distance_m(points[i - 1].at, points[i].at);
    shape.count = clamp(round(shape.length_m / SPACING_M) + 1, 2, COURSE_SAMPLES_MAX);
    shape.points = memory_zeroed(shape.count, sizeof *shape.points);

    const ShapePoint *from = points;
    double from_m = 0, leg_m = map_distance_m(from[0].at, from[1].at);
    for (int i = 0; i < shape.count; i++) {
        double distance_m = shape.length_m * i / (shape.count - 1);
        while (from_m + leg_m < distance_m && from + 2 < points + count) {
            from++;
            from_m += leg_m;
            leg_m = map_distance_m(from[0].at, from[1].at);
        }
        double share = leg_m > 0 ? clamp((distance_m - from_m) / leg_m, 0, 1) : 0;
        shape.points[i] = (ShapePoint){map_between(from[0].at, from[1].at, share),
                                       lerp(from[0].along_m, from[1].along_m, share)};
    }
    return shape;
}

Shape shape_draw(Fixes *fixes)
{
    Outline outline = outline_trace(fixes);
    Polygon polygon = {outline.corners, outline.count - 1, fixes->loop};
    Corner *widened = widen(&polygon);
    polygon.corners = widened;
    Path path = {0};
    add_arc(&path, &polygon, 0);
    size_t index = 0;
    do
        add_arc(&path, &polygon, ++index);
    while (index < polygon.last);
    Shape shape = resample(path.points, path.count);
    free(path.points);
    free(widened);
    free(outline.corners);
    return shape;
}

void shape_free(Shape *shape)
{
    free(shape->points);
}

/* Slight bends to and fro, such as a receiver's slow wander leaves, fit inside the road's width,
 * and a rider goes straight through them. */
static void straighten_wiggles(double *curvatures, Grid grid)
{
    double *eased = memory_copy(curvatures, grid.count * sizeof *eased);
    double *turning = memory_zeroed(grid.count, sizeof *turning);
    for (int i = 0; i < grid.count; i++)
        turning[i] = fabs(curvatures[i]);
    series_smooth(eased, grid, WIGGLE_SPREAD_M, ENDS_MIRRORED);
    series_smooth(turning, grid, WIGGLE_SPREAD_M, ENDS_MIRRORED);
    for (int i = 0; i < grid.count; i++) {
        double gentle = clamp(eased[i], lesser(0, curvatures[i]), greater(0, curvatures[i]));
        curvatures[i] = lerp(gentle, curvatures[i], clamp(turning[i] / WIGGLE_PER_M - 1, 0, 1));
    }
    free(turning);
    free(eased);
}

void shape_apply(const Shape *shape, Course *course)
{
    int last = shape->count - 1;
    Grid grid = {shape->count, shape->length_m / last, course->loop};
    double *curvatures = memory_zeroed(shape->count, sizeof *curvatures);
    for (int i = 0; i <= last; i++) {
        bool end = !course->loop && (i == 0 || i == last);
        MapPoint at = shape->points[i].at;
        MapPoint from = shape->points[i > 0 ? i - 1 : course->loop ? last - 1 : 0].at;
        MapPoint to = shape->points[i < last ? i + 1 : course->loop ? 1 : last].at;
        double heading_rad = atan2(to.y_m - from.y_m, to.x_m - from.x_m);
        course->samples[i].x_m = at.x_m;
        course->samples[i].y_m = at.y_m;
        course->samples[i].east = cos(heading_rad);
        course->samples[i].north = sin(heading_rad);
        curvatures[i] = end ? 0 : map_turn_rad(from, at, to) / grid.spacing_m;
    }
    series_smooth(curvatures, grid, RACING_LINE_M, ENDS_MIRRORED);
    straighten_wiggles(curvatures, grid);
    for (int i = 0; i <= last; i++)
        course->samples[i].curvature_per_m =
            clamp(curvatures[i], -1 / RADIUS_MIN_M, 1 / RADIUS_MIN_M);
    free(curvatures);
}
