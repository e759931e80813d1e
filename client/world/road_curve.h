/* The road as it is drawn: a smooth curve through a course's samples, in double precision. */
#pragma once

#include "client/world/space.h"
#include "common/course/course.h"

enum { ROAD_RUN_IN_M = 384, ROAD_RUN_OUT_M = 768 };

typedef struct {
    const Course *course; /* borrowed */
    /* One lap of a loop; an open road has room for the pen before it and for rolling out after. */
    double start_m, end_m;
    int inside; /* of a loop that goes round once: -1 on the left, 1 on the right; otherwise 0 */
    bool in_hall;
} RoadCurve;

typedef struct {
    Position centre;
    vec3s forward, right; /* unit vectors in the surface, so pitched and banked */
    vec3s level_right;
    double half_width_m, curvature_per_m;
    Surface surface;
} RoadFrame;

RoadCurve road_curve_of(const Course *course);
RoadFrame road_curve_frame(const RoadCurve *road, double distance_m);
/* On the surface, `offset_m` to the right of the centre line. */
Position road_curve_position(const RoadCurve *road, double distance_m, double offset_m);
/* How far `to_m` lies ahead of `from_m`; on a loop, by the shorter way round. */
double road_curve_gap_m(const RoadCurve *road, double from_m, double to_m);
