#include "client/ui/map.h"

#include "client/ui/theme.h"
#include "common/base/maths.h"

#include <math.h>

enum { DOTS_MAX = 40 };

static Point point_at(const Map *map, double distance_m)
{
    CoursePoint point = course_at(map->course, distance_m);
    return (Point){(float)clamp((point.x_m - map->middle_x_m) / map->span_m, -0.5, 0.5),
                   (float)clamp((map->middle_y_m - point.y_m) / map->span_m, -0.5, 0.5)};
}

Map map_of_course(const Course *course)
{
    double west_m = INFINITY, east_m = -INFINITY, south_m = INFINITY, north_m = -INFINITY;
    for (const CoursePoint *sample = course->samples;
         sample < course->samples + course->sample_count; sample++) {
        west_m = lesser(west_m, sample->x_m);
        east_m = greater(east_m, sample->x_m);
        south_m = lesser(south_m, sample->y_m);
        north_m = greater(north_m, sample->y_m);
    }
    Map map = {course, (west_m + east_m) / 2, (south_m + north_m) / 2,
               greater(greater(east_m - west_m, north_m - south_m), 1)};
    for (int i = 0; i < MAP_POINTS; i++)
        map.points[i] = point_at(&map, course->length_m * i / (MAP_POINTS - 1));
    return map;
}

static Point within(Box box, Point point)
{
    return (Point){box.x + (point.x + 0.5F) * box.width, box.y + (point.y + 0.5F) * box.height};
}

void map_draw(Overlay *overlay, Box box, const Map *map, const FieldRider *riders, int count,
              const FieldRider *you)
{
    for (int i = 1; i < MAP_POINTS; i++)
        overlay_line(overlay, within(box, map->points[i - 1]), within(box, map->points[i]), 4,
                     INK_FAINT);
    overlay_circle(overlay, within(box, map->points[MAP_POINTS - 1]), 6, 3, INK_DANGER);
    for (int i = 0; i < count; i += 1 + count / DOTS_MAX)
        overlay_circle(overlay, within(box, point_at(map, riders[i].distance_m)), 3.5F, 0,
                       INK_TEXT);
    Point yours = within(box, point_at(map, you->distance_m));
    overlay_circle(overlay, yours, 9, 0, INK_TEXT);
    overlay_circle(overlay, yours, 6.5F, 0, INK_YOU);
}
