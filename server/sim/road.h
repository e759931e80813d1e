/* A course in one weather, reduced to what a tick looks up: one Stretch around each sample. */
#pragma once

#include "common/base/maths.h"
#include "server/sim/air.h"

/* The box that a rider fills. */
#define RIDER_LENGTH_M 1.8
#define RIDER_WIDTH_M 0.6

typedef struct {
    /* How far to this side riders aim: the edge, drawn in gently before the road narrows, and
     * before the inside of a hairpin. */
    float funnel_m;
    float bend_per_m; /* how much shorter a line is for each metre to this side, here or nearby */
} Side;

typedef struct {
    float grade;
    float weight_share;
    float headwind_mps;
    float crosswind_mps; /* positive blows to the right */
    float limit_mps;     /* for this bend, or to brake in time for the next */
    float edge_m;        /* the largest offset that keeps a rider on the road */
    Side sides[2];       /* left, then right */
} Stretch;

typedef struct {
    Stretch *stretches;
    Stretch before, after; /* beyond the ends of an open road */
    int count;
    double lap_m, stretches_per_m;
    bool loop;
    double density_kgm3;
} Road;

Road road_build(const Course *course, const Air *air);
void road_free(Road *road);
/* Replaces the rolling resistance of every surface. */
void road_set_rolling_resistance(Road *road, double rolling_resistance);
/* The speed that tyres and banking allow in a bend. */
double road_corner_speed_mps(double curvature_per_m, double banking, bool is_wet);

/* On a loop, `lap_m` must be within the lap. */
static inline const Stretch *road_at(const Road *road, double lap_m)
{
    if (lap_m < 0)
        return &road->before;
    if (lap_m > road->lap_m)
        return &road->after;
    return &road->stretches[(int)(lap_m * road->stretches_per_m + 0.5)];
}

/* The nearest offset that is within the funnel, less a margin on each side. */
static inline double stretch_funnel(const Stretch *stretch, double offset_m, double margin_m)
{
    double limit_m = greater(stretch->sides[offset_m > 0].funnel_m - margin_m, 0);
    return clamp(offset_m, -limit_m, limit_m);
}

static inline double stretch_bend_per_m(const Stretch *stretch)
{
    return greater(stretch->sides[0].bend_per_m, stretch->sides[1].bend_per_m);
}
