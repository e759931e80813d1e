/* The lie of the land around a road, as a function of position: the same course always gets the
 * same hills, woods and water. */
#pragma once

#include "client/world/palette.h"
#include "client/world/survey.h"

typedef struct {
    Course *course; /* untangled for drawing */
    Road road;
    Survey *survey;
    uint64_t seed;
    int water_side; /* of the road, as in RoadBearing; 0 leaves only ponds */
    bool sea;
    double water_level_m;
    double mountain_m; /* how far the highest peaks stand above the road */
    double top_m;      /* nothing is higher */
} Land;

typedef struct {
    double height_m;
    double road_range_m;
    double
        alpine; /* 0 in the valley; trees end near 0.3, grass near 0.5, and snow begins near 0.7 */
    bool waterside; /* between the road and its lake or sea, where the view stays open */
} Ground;

/* Keeps its own copy of the course. */
Land land_create(const Course *course);
void land_free(Land *land);
Ground land_at(const Land *land, double x, double y);
/* 0 in the open and 1 deep in a wood. */
double land_woods(const Land *land, double x, double y);
/* `upright` is the vertical part of the slope's unit normal. */
Colour land_colour(const Land *land, double x, double y, double alpine, double upright);
