/* A track's road on the map: straights and arcs, at even steps. Private to cleaning. */
#pragma once

#include "common/course/course.h"
#include "common/course/outline.h"

typedef struct {
    MapPoint at;
    double along_m; /* the matching place among the fixes */
} ShapePoint;

typedef struct {
    ShapePoint *points;
    int count;
    double length_m;
} Shape;

/* Sets the fixes' along_m. */
Shape shape_draw(Fixes *fixes);
void shape_free(Shape *shape);
/* Sets the position, direction and curvature of a course with as many samples. */
void shape_apply(const Shape *shape, Course *course);
