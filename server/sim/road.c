/* Works out slope, wind, corner speeds and edges once, so that a tick only indexes them. */
#include "server/sim/road.h"

#include "common/base/maths.h"
#include "common/base/memory.h"
#include "server/sim/physics.h"

#include <math.h>
#include <stdlib.h>

static const double CORNERING_MPS2 = 4; /* a lean of 22 degrees */
static const double WET_CORNERING_MPS2 = 2.8;
static const double BRAKING_FOR_BEND_MPS2 = 3;
static const double CORNER_SPEED_MIN_MPS = 2.5;
static const double EDGE_MARGIN_M = 0.05;
static const double FUNNEL_SLOPE = 0.025;
static const double SHORTENING_MAX = 0.45; /* of the innermost line that riders take */
static const double STRAIGHT_RADIUS_M = 200;
static const double BEND_FELT_AHEAD_M = 12, BEND_FELT_BEHIND_M = 3;

double road_corner_speed_mps(double curvature_per_m, double banking, bool is_wet)
{
    double grip = (is_wet ? WET_CORNERING_MPS2 : CORNERING_MPS2) / GRAVITY_MPS2;
    double support = curvature_per_m > 0 ? banking : -banking;
    double demand = fabs(curvature_per_m) * (1 - grip * support);
    if (demand <= 0)
        return SPEED_MAX_MPS;
    return clamp(sqrt(GRAVITY_MPS2 * greater(grip + support, 0) / demand), CORNER_SPEED_MIN_MPS,
                 SPEED_MAX_MPS);
}

static Stretch stretch_of(const CoursePoint *point, double width_m, const Air *air)
{
    double edge_m = greater((width_m - RIDER_WIDTH_M) / 2 - EDGE_MARGIN_M, 0);
    return (Stretch){
        .grade = point->grade,
        .weight_share =
            physics_weight_share(point->grade, surface_rolling_resistance(point->surface)),
        .headwind_mps = -(air->wind_east_mps * point->east + air->wind_north_mps * point->north),
        .crosswind_mps = air->wind_east_mps * point->north - air->wind_north_mps * point->east,
        .limit_mps = road_corner_speed_mps(point->curvature_per_m, point->banking, air->is_raining),
        .edge_m = edge_m,
        .sides = {{edge_m}, {edge_m}},
    };
}

static Stretch stretch_beyond(CoursePoint end, const Air *air)
{
    end.grade = end.curvature_per_m = 0;
    return stretch_of(&end, end.width_m, air);
}

/* From where the samples lie, which is what gets drawn. Their stated curvature is that of a rider's
 * line, and gentler. */
static void measure_bend(Stretch *stretch, const CoursePoint *from, const CoursePoint *to,
                         double spacing_m)
{
    double east = to->east - from->east, north = to->north - from->north;
    double turn_per_m = sqrt(east * east + north * north) / spacing_m;
    double x_m = to->x_m - from->x_m, y_m = to->y_m - from->y_m;
    double cut = greater(1 - sqrt(x_m * x_m + y_m * y_m) / spacing_m, 0);
    if (turn_per_m * STRAIGHT_RADIUS_M < 1)
        return;
    Side *inside = &stretch->sides[from->east * to->north < from->north * to->east];
    inside->bend_per_m = greater(inside->bend_per_m, turn_per_m + cut);
    inside->funnel_m = lesser(inside->funnel_m, SHORTENING_MAX / inside->bend_per_m);
}

static void feel_bend(Stretch *stretch, const Stretch *near, double distance_m, double range_m)
{
    double share = range_m / (range_m + distance_m);
    for (int side = 0; side < 2; side++)
        stretch->sides[side].bend_per_m =
            greater(stretch->sides[side].bend_per_m, share * near->sides[side].bend_per_m);
}

static void prepare_for(Stretch *stretch, const Stretch *next, double distance_m)
{
    double next_mps = next->limit_mps;
    double entry_mps = sqrt(next_mps * next_mps + 2 * BRAKING_FOR_BEND_MPS2 * distance_m);
    stretch->limit_mps = lesser(stretch->limit_mps, entry_mps);
    for (int side = 0; side < 2; side++)
        stretch->sides[side].funnel_m = lesser(
            stretch->sides[side].funnel_m, next->sides[side].funnel_m + FUNNEL_SLOPE * distance_m);
    feel_bend(stretch, next, distance_m, BEND_FELT_AHEAD_M);
}

/* Carries each bend and narrowing back up the road; twice round a loop, to cross the line. */
static void look_ahead(Road *road)
{
    Stretch *stretches = road->stretches;
    int last = road->count - 1;
    for (int pass = 0; pass < (road->loop ? 2 : 1); pass++) {
        if (road->loop)
            prepare_for(&stretches[last], &stretches[0], 0);
        for (int i = last - 1; i >= 0; i--)
            prepare_for(&stretches[i], &stretches[i + 1], road->lap_m / last);
    }
    for (int i = 1; i <= last; i++)
        feel_bend(&stretches[i], &stretches[i - 1], road->lap_m / last, BEND_FELT_BEHIND_M);
    /* Limits fall in steps, so each must be asked for one stretch early to be met in time. */
    for (int i = 0; i < last; i++)
        stretches[i].limit_mps = lesser(stretches[i].limit_mps, stretches[i + 1].limit_mps);
    if (road->loop)
        stretches[last].limit_mps = stretches[0].limit_mps;
}

Road road_build(const Course *course, const Air *air)
{
    const CoursePoint *samples = course->samples;
    int last = course->sample_count - 1;
    Road road = {
        .stretches = memory_zeroed(course->sample_count, sizeof(Stretch)),
        .before = stretch_beyond(samples[0], air),
        .after = stretch_beyond(samples[last], air),
        .count = course->sample_count,
        .lap_m = course->length_m,
        .stretches_per_m = last / course->length_m,
        .loop = course->loop,
        .density_kgm3 = air->density_kgm3,
    };
    for (int i = 0; i <= last; i++) {
        double beside_m = lesser(samples[clamp_int(i - 1, 0, last)].width_m,
                                 samples[clamp_int(i + 1, 0, last)].width_m);
        road.stretches[i] = stretch_of(&samples[i], lesser(samples[i].width_m, beside_m), air);
    }
    for (int i = 0; i < last; i++)
        for (int end = i; end <= i + 1; end++)
            measure_bend(&road.stretches[end], &samples[i], &samples[i + 1], road.lap_m / last);
    look_ahead(&road);
    return road;
}

void road_free(Road *road)
{
    free(road->stretches);
    *road = (Road){0};
}

void road_set_rolling_resistance(Road *road, double rolling_resistance)
{
    for (int i = 0; i < road->count; i++)
        road->stretches[i].weight_share =
            physics_weight_share(road->stretches[i].grade, rolling_resistance);
    road->before.weight_share = road->after.weight_share =
        physics_weight_share(0, rolling_resistance);
}
