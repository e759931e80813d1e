/* From curvature to headings, and from headings to places. */
#include "server/courses/layout.h"

#include "common/base/maths.h"

#include <math.h>

void layout_add_spiral(Layout *layout, double length_m, double from_per_m, double to_per_m)
{
    layout->pieces[layout->count++] = (Piece){length_m, from_per_m, to_per_m};
}

void layout_add_arc(Layout *layout, double length_m, double curvature_per_m)
{
    layout_add_spiral(layout, length_m, curvature_per_m, curvature_per_m);
}

/* Returns the heading at a distance, in radians anticlockwise from east. */
static double layout_at(const Layout *layout, double distance_m, double *curvature_per_m)
{
    const Piece *piece = layout->pieces;
    double heading_rad = 0;
    /* The margin keeps rounding from deciding which piece a sample on a boundary belongs to. */
    for (; piece < &layout->pieces[layout->count - 1] && distance_m > piece->length_m - 1e-6;
         piece++) {
        heading_rad += piece->length_m * (piece->from_per_m + piece->to_per_m) / 2;
        distance_m -= piece->length_m;
    }
    *curvature_per_m = lerp(piece->from_per_m, piece->to_per_m, distance_m / piece->length_m);
    return heading_rad + distance_m * (piece->from_per_m + *curvature_per_m) / 2;
}

void layout_trace_loop(const Layout *layout, Course *course)
{
    int last = course->sample_count - 1;
    double spacing_m = course->length_m / last, x_m = 0, y_m = 0;
    for (int i = 0; i < last; i++) {
        CoursePoint *sample = &course->samples[i];
        double curvature_per_m;
        double heading_rad = layout_at(layout, i * spacing_m, &curvature_per_m);
        sample->x_m = x_m;
        sample->y_m = y_m;
        sample->east = cos(heading_rad);
        sample->north = sin(heading_rad);
        sample->curvature_per_m = curvature_per_m;

        heading_rad = layout_at(layout, (i + 0.5) * spacing_m, &curvature_per_m);
        x_m += spacing_m * cos(heading_rad);
        y_m += spacing_m * sin(heading_rad);
    }
    for (int i = 0; i < last; i++) {
        course->samples[i].x_m -= x_m * i / last;
        course->samples[i].y_m -= y_m * i / last;
    }
}
