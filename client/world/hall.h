/* An indoor velodrome: the boards and their lines, the infield, the stands and the roof. */
#pragma once

#include "client/world/mesh.h"
#include "client/world/road_curve.h"

/* For a road that is in_hall. */
void hall_build(const RoadCurve *road, Mesh *mesh);
