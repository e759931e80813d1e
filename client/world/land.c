/* Heights are a blend of the road's own, plus noise that grows with distance from it: bumps at the
 * verge, hills behind them, and mountains on the skyline. */
#include "client/world/land.h"

#include "client/world/noise.h"
#include "client/world/untangle.h"

#include <string.h>

enum { WATER_BELOW_ROAD_M = 3, VALLEY_TOP_M = 1100, HIGHEST_PASTURE_M = 2900 };

static uint64_t seed_of(const Course *course)
{
    return random_mix((uint64_t)course->length_m * 1000003U + (uint64_t)course->sample_count);
}

Land land_create(const Course *course)
{
    Course *drawn = untangle_course(course);
    CourseSummary summary = course_summarise(drawn);
    Land land = {
        .course = drawn,
        .road = road_of(drawn),
        .seed = seed_of(course),
        .water_level_m = summary.min_elevation_m - WATER_BELOW_ROAD_M,
        .mountain_m = lesser(760 + 0.3 * (summary.max_elevation_m - summary.min_elevation_m), 1100),
    };
    land.survey = survey_create(&land.road);
    land.top_m = summary.max_elevation_m + land.mountain_m + 200;
    if (course->scenery == SCENERY_ISLAND) {
        land.water_side = -land.road.inside;
        land.sea = true;
    } else if (course->scenery == SCENERY_LAKE) {
        land.water_side = land.road.inside;
    }
    return land;
}

void land_free(Land *land)
{
    survey_destroy(land->survey);
    course_destroy(land->course);
    *land = (Land){0};
}

static double ridge(uint64_t seed, double x, double y, double wavelength_m)
{
    return 1 - fabs(2 * noise_at(seed, x, y, wavelength_m) - 1);
}

static double hills_m(uint64_t seed, double x, double y, double range_m)
{
    return (noise_at(seed, x, y, 31) - 0.35) * 2.4 * ramp(3, 24, range_m) +
           (noise_at(seed, x, y, 170) - 0.3) * 30 * ramp(5, 130, range_m) +
           (noise_at(seed, x, y, 430) - 0.15) * 95 * ramp(50, 560, range_m);
}

/* 0 to 1. */
static double peaks(uint64_t seed, double x, double y)
{
    double crest = 0.62 * ridge(seed, x, y, 1500) + 0.26 * ridge(seed, x, y, 620) +
                   0.12 * noise_at(seed, x, y, 210);
    return crest * crest * lerp(0.55, 1, noise_at(seed, x, y, 3700));
}

/* Sinks the land into the lake or sea, a little way from the road. */
static double flood(const Land *land, double x, double y, double range_m, double height_m)
{
    double bed_m = land->water_level_m - 3;
    double bank_m = 12 + 70 * pow(noise_at(land->seed, x, y, 260), 3) +
                    1.6 * lesser(height_m - land->water_level_m, 60);
    double islets_m = (land->sea ? 260 : 45) * ramp(250, land->sea ? 1800 : 500, range_m) *
                      ramp(0.72, 1.1, noise_at(land->seed, x, y, land->sea ? 900 : 330)) *
                      (0.6 + noise_at(land->seed, x, y, 190));
    return lerp(height_m, bed_m, ramp(2, greater(bank_m, 12), range_m)) + islets_m;
}

Ground land_at(const Land *land, double x, double y)
{
    RoadBearing road = survey_nearest(land->survey, x, y);
    Ground ground = {
        .height_m = survey_mean_height(land->survey, x, y),
        .road_range_m = road.range_m,
    };
    double altitude =
        clamp((ground.height_m - VALLEY_TOP_M) / (HIGHEST_PASTURE_M - VALLEY_TOP_M), 0, 1);
    ground.alpine = 0.48 * altitude;
    if (road.side == land->water_side) {
        ground.height_m = flood(land, x, y, road.range_m, ground.height_m);
        ground.waterside = road.range_m < 250;
        return ground;
    }
    /* A high road runs through rougher country, with the mountains closer in. */
    double share =
        peaks(land->seed, x, y) * ramp(300 - 260 * altitude, 2100 - 700 * altitude, road.range_m);
    ground.height_m +=
        hills_m(land->seed, x, y, road.range_m) * (1 + 0.7 * altitude) + share * land->mountain_m;
    ground.alpine += share * (1.45 - 0.7 * altitude);
    return ground;
}

double land_woods(const Land *land, double x, double y)
{
    return ramp(0.5, 0.66,
                0.7 * noise_at(land->seed, x, y, 240) + 0.3 * noise_at(land->seed, x, y, 70));
}

Colour land_colour(const Land *land, double x, double y, double alpine, double upright)
{
    double patch = 0.6 * noise_at(land->seed, x, y, 110) + 0.4 * noise_at(land->seed, x, y, 23);
    double height = alpine + (patch - 0.5) * 0.24;
    if (height > 0.7 && upright > 0.6)
        return COLOUR_SNOW;
    Colour colour = colour_mix(COLOUR_GRASS, COLOUR_MEADOW, ramp(0.15, 0.8, patch));
    double dark = greater(0.5 * land_woods(land, x, y), 0.4 * ramp(0.02, 0.2, height));
    colour = colour_mix(colour, COLOUR_UPLAND, dark);
    colour = colour_mix(colour, COLOUR_PASTURE, 0.7 * ramp(0.26, 0.42, height));
    return colour_mix(colour, COLOUR_ROCK,
                      greater(ramp(0.44, 0.54, height), ramp(0.82, 0.7, upright)));
}
