/* What is put up for a race: arches, lines, barriers, stalls, and the last kilometre's boards. */
#pragma once

#include "client/world/land.h"
#include "client/world/mesh.h"

/* How far from the road's edge these stand. */
#define BARRIER_OUT_M 0.7
#define STALL_OUT_M 5.9
#define STALL_RADIUS_M 1.5

/* Adds all that stands between two distances. */
void venue_shapes_build(const Land *land, double from_m, double to_m, bool detailed, Mesh *mesh);
/* A line of chequers across the road, in or out of doors. */
void venue_shapes_build_line(const RoadCurve *road, double distance_m, Mesh *mesh);
