#include "server/web/route_preview.h"

#include "common/base/output.h"

enum { PREVIEW_STEPS = 400 };

json_t *route_preview(const Course *course, const Warnings *warnings)
{
    json_t *points = json_array();
    for (int i = 0; i < PREVIEW_STEPS; i++) {
        CoursePoint point = course_at(course, course->length_m * i / (PREVIEW_STEPS - 1));
        json_array_append_new(points, json_pack("[ooo]", output_rounded(point.x_m, 1),
                                                output_rounded(point.y_m, 1),
                                                output_rounded(point.elevation_m, 1)));
    }
    return json_pack("{ss so so sb so so}", "name", course->name, "length_m",
                     output_rounded(course->length_m, 1), "ascent_m",
                     output_rounded(course_summarise(course).ascent_m, 1), "loop", course->loop,
                     "warnings", output_warnings(warnings), "points", points);
}
