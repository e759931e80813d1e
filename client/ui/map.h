/* A course from above, with north at the top, as a small picture. */
#pragma once

#include "client/link/field.h"
#include "client/render/overlay.h"
#include "common/course/course.h"

enum { MAP_POINTS = 97 };

typedef struct {
    const Course *course; /* borrowed */
    double middle_x_m, middle_y_m, span_m;
    Point points[MAP_POINTS]; /* from -0.5 to 0.5 each way */
} Map;

Map map_of_course(const Course *course);
/* In a square. `you` is among `riders`. */
void map_draw(Overlay *overlay, Box box, const Map *map, const FieldRider *riders, int count,
              const FieldRider *you);
