/* Scatters props on world grids, at most one to a cell, so that none of a kind collide. */
#include "client/world/props.h"

#include "client/world/noise.h"
#include "common/base/memory.h"

enum { PLOT_M = 32, TREE_CELL_M = 8, UNDERGROWTH_CELL_M = 2, HOUSE_LEVELS = 4, ROADSIDE_M = 2 };
enum { LAYER_HOUSES = 1, LAYER_TREES, LAYER_UNDERGROWTH };

typedef struct {
    const Tile *tile;
    const Land *land;
    double density;
    Props *props;
} Scatter;

/* A prop somewhere in the middle of its cell. */
static Prop prop_in_cell(const Land *land, int layer, double cell_m, int64_t column, int64_t row)
{
    Prop prop = {.random = noise_cell(land->seed + layer, column, row)};
    prop.foot.x = ((double)column + random_between(&prop.random, 0.2, 0.8)) * cell_m;
    prop.foot.y = ((double)row + random_between(&prop.random, 0.2, 0.8)) * cell_m;
    return prop;
}

/* Keeps a prop if it is clear of the road, on dry ground no steeper than `slope_max`. */
static void stand(const Scatter *scatter, Prop prop, const Ground *ground, double slope_max)
{
    const Tile *tile = scatter->tile;
    Position *foot = &prop.foot;
    foot->z = tile_height(tile, foot->x, foot->y);
    double slope = hypot(tile_height(tile, foot->x + 0.1, foot->y) - foot->z,
                         tile_height(tile, foot->x, foot->y + 0.1) - foot->z) /
                   0.1;
    if (ground->road_range_m < prop.radius_m + ROADSIDE_M || slope > slope_max ||
        foot->z < scatter->land->water_level_m + 0.8)
        return;
    Props *props = scatter->props;
    props->items = memory_reserve(props->items, &props->capacity, props->count + 1, sizeof prop);
    props->items[props->count++] = prop;
}

/* Houses gather in hamlets beside the road. */
static bool plan_house(const Land *land, int64_t column, int64_t row, Prop *house, Ground *ground)
{
    *house = prop_in_cell(land, LAYER_HOUSES, PLOT_M, column, row);
    double chance =
        0.02 + 0.7 * ramp(0.68, 0.8, noise_at(land->seed, house->foot.x, house->foot.y, 380));
    if (random_unit(&house->random) > chance)
        return false;
    house->kind = PROP_HOUSE;
    house->radius_m = random_between(&house->random, 5, 6.4);
    *ground = land_at(land, house->foot.x, house->foot.y);
    return ground->road_range_m > 11 && ground->road_range_m < 90 && ground->alpine < 0.3 &&
           !ground->waterside;
}

static bool is_indoors(const Prop *prop, const Prop *house)
{
    return house && hypot(prop->foot.x - house->foot.x, prop->foot.y - house->foot.y) <
                        house->radius_m + prop->radius_m;
}

static void plant_tree(const Scatter *scatter, int64_t column, int64_t row, const Prop *house)
{
    static const double kept_by_level[TILE_LEVELS] = {1, 1, 0.7, 0.24, 0.045};
    const Land *land = scatter->land;
    Prop tree = prop_in_cell(land, LAYER_TREES, TREE_CELL_M, column, row);
    double rank = random_unit(&tree.random);
    if (rank >= kept_by_level[scatter->tile->level] * scatter->density)
        return;
    double luck = random_unit(&tree.random);
    double woods = land_woods(land, tree.foot.x, tree.foot.y);
    if (luck > 0.05 + 0.6 * woods)
        return;
    Ground ground = land_at(land, tree.foot.x, tree.foot.y);
    if (ground.alpine > random_between(&tree.random, 0.24, 0.36) ||
        (ground.waterside && luck > 0.02))
        return;
    double pines = 0.15 + 0.55 * woods + 3 * ground.alpine + ramp(60, 300, ground.road_range_m) / 4;
    tree.kind = random_unit(&tree.random) < pines ? PROP_PINE : PROP_BROADLEAF;
    /* The tallest are the ones that distant tiles keep, so those that appear later are small. */
    tree.radius_m = lerp(3.3, 1.7, sqrt(rank)) * random_between(&tree.random, 0.85, 1.15);
    if (!is_indoors(&tree, house))
        stand(scatter, tree, &ground, 1);
}

/* Small things close to the road are what give a sense of speed. */
static void plant_undergrowth(const Scatter *scatter, int64_t column, int64_t row,
                              const Prop *house)
{
    Prop prop = prop_in_cell(scatter->land, LAYER_UNDERGROWTH, UNDERGROWTH_CELL_M, column, row);
    double luck = random_unit(&prop.random) / (0.3 * scatter->density);
    if (luck > 1)
        return;
    Ground ground = land_at(scatter->land, prop.foot.x, prop.foot.y);
    if (luck > lerp(0.015, 1, ramp(20, 4, ground.road_range_m)))
        return;
    double choice = random_unit(&prop.random);
    double size = random_unit(&prop.random);
    if (choice < 0.12 + 0.6 * ramp(0.2, 0.45, ground.alpine)) {
        prop.kind = PROP_STONE;
        prop.radius_m = 0.2 + 0.8 * size * size * size;
    } else if (choice < 0.55) {
        prop.kind = PROP_BUSH;
        prop.radius_m = 0.35 + 0.55 * size * size;
    } else {
        prop.kind = PROP_FLOWER;
        prop.radius_m = 0.12 + 0.06 * size;
    }
    if (!is_indoors(&prop, house))
        stand(scatter, prop, &ground, 0.8);
}

static void fill_plot(const Scatter *scatter, int64_t column, int64_t row)
{
    Prop plan;
    Ground ground;
    const Prop *house = NULL;
    if (scatter->tile->level < HOUSE_LEVELS &&
        plan_house(scatter->land, column, row, &plan, &ground)) {
        house = &plan;
        stand(scatter, plan, &ground, 0.3);
    }
    int cells = PLOT_M / TREE_CELL_M;
    for (int i = 0; i < cells * cells; i++)
        plant_tree(scatter, column * cells + i % cells, row * cells + i / cells, house);
    if (scatter->tile->level > 0)
        return;
    cells = PLOT_M / UNDERGROWTH_CELL_M;
    for (int i = 0; i < cells * cells; i++)
        plant_undergrowth(scatter, column * cells + i % cells, row * cells + i / cells, house);
}

void props_scatter(const Tile *tile, const Land *land, double density, Props *props)
{
    props->count = 0;
    if (tile->level >= TILE_ROAD_LEVELS)
        return;
    Scatter scatter = {tile, land, density, props};
    int plots = (int)(tile->size_m / PLOT_M);
    for (int i = 0; i < plots * plots; i++)
        fill_plot(&scatter, llround(tile->origin.x / PLOT_M) + i % plots,
                  llround(tile->origin.y / PLOT_M) + i / plots);
}
