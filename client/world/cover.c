/* What grows on the land, and the colour that gives it. */
#include "client/world/land.h"

#include "client/world/noise.h"
#include "common/base/memory.h"

enum { LAYER_FIELDS = 7 };

Region land_region(const Land *land, double x, double y)
{
    if (land->face == SCENERY_TOWN)
        return (Region){0};
    double use = noise_at(land->seed, x, y, 2300), season = noise_at(land->seed, x, y, 2900);
    bool is_island = land->face == SCENERY_ISLAND;
    return (Region){
        .farmland = ramp(0.55, 0.6, use),
        .forest = is_island ? 0 : ramp(0.4, 0.28, use),
        .autumn = is_island ? 0 : ramp(0.58, 0.7, season),
        .heath = ramp(is_island ? 0.55 : 0.34, is_island ? 0.4 : 0.25, season),
    };
}

static double woods_in(const Land *land, Region region, double x, double y)
{
    double cover = 0.7 * noise_at(land->seed, x, y, 240) + 0.3 * noise_at(land->seed, x, y, 70);
    return ramp(0.5, 0.66,
                cover + 0.25 * region.forest - 0.2 * greater(region.farmland, region.heath));
}

double land_woods(const Land *land, double x, double y)
{
    return woods_in(land, land_region(land, x, y), x, y);
}

Colour land_crop(const Land *land, double x, double y, const Ground *ground)
{
    static const Colour crops[] = {COLOUR_WHEAT, COLOUR_WHEAT, 0xE0CF4A, 0x96795A,
                                   0x8FBA4E,     0x9A88C2,     0x7DB25A, 0};
    if (ground->road_range_m < 4 || ground->alpine > 0.12 || ground->waterside)
        return 0;
    double column = floor(x / FIELD_M), row = floor(y / FIELD_M);
    Random random = noise_cell(land->seed + LAYER_FIELDS, (int64_t)column, (int64_t)row);
    Region region = land_region(land, (column + 0.5) * FIELD_M, (row + 0.5) * FIELD_M);
    return random_unit(&random) < region.farmland ? crops[random_below(&random, COUNT_OF(crops))]
                                                  : 0;
}

bool land_is_park(const Land *land, double x, double y)
{
    return noise_at(land->seed, x, y, 90) > 0.7;
}

Colour land_colour(const Land *land, double x, double y, const Ground *ground, double upright)
{
    if (land->face == SCENERY_TOWN && ground->road_range_m < 18 && !land_is_park(land, x, y))
        return COLOUR_PAVING;
    double patch = 0.6 * noise_at(land->seed, x, y, 110) + 0.4 * noise_at(land->seed, x, y, 23);
    double height = ground->alpine + (patch - 0.5) * 0.24;
    if (height > 0.7 && upright > 0.6)
        return COLOUR_SNOW;
    Colour crop = upright > 0.93 ? land_crop(land, x, y, ground) : 0;
    if (crop)
        return colour_scale(crop, lerp(0.94, 1.04, patch));
    Region region = land_region(land, x, y);
    Colour colour = colour_mix(COLOUR_GRASS, COLOUR_MEADOW, ramp(0.15, 0.8, patch));
    double dark = greater(0.5 * woods_in(land, region, x, y), 0.4 * ramp(0.02, 0.2, height));
    colour = colour_mix(colour, COLOUR_UPLAND, dark);
    colour = colour_mix(colour, 0xB59A4A, 0.4 * region.autumn);
    colour = colour_mix(colour, patch > 0.72 ? 0xB088BC : 0xBDBB5C,
                        region.heath * (patch > 0.72 ? 0.8 : 0.5));
    colour = colour_mix(colour, COLOUR_PASTURE, 0.7 * ramp(0.26, 0.42, height));
    return colour_mix(colour, land->face == SCENERY_ISLAND ? COLOUR_CLIFF : COLOUR_ROCK,
                      greater(ramp(0.44, 0.54, height), ramp(0.82, 0.7, upright)));
}
