#include "client/world/buildings.h"

#include "common/base/memory.h"

enum {
    FOUNDATION_M = 6,
    GLASS = 0x46607E,
    SLATE = 0x59627A,
    LACQUER = 0xC0392F,
    MASONRY = 0xB9B0A2
};

#define STOREY_M 2.9F
#define BAY_M 2.4F

static void add_panel(vec3s bottom_middle, vec3s along, vec3s outward, float width_m,
                      float height_m, Colour colour, Mesh *mesh)
{
    vec3s left = vec_step(vec_step(bottom_middle, outward, 0.06), along, -width_m / 2);
    vec3s right = vec_step(left, along, width_m);
    mesh_quad(mesh, left, right, vec_step(right, UP, height_m), vec_step(left, UP, height_m),
              outward, colour);
}

/* On the wall whose middle, at floor level, is `base`. */
static void add_openings(const House *house, vec3s base, vec3s along, vec3s outward, float length_m,
                         Mesh *mesh)
{
    int bays = (int)(length_m / BAY_M), storeys = (int)greater(house->eaves_m / STOREY_M, 1);
    for (int i = 0; i < bays * storeys; i++) {
        int storey = i / bays;
        bool is_door = i == bays / 2 && length_m == house->length_m;
        vec3s bay = vec_step(base, along, BAY_M * (i % bays - (bays - 1) / 2.0));
        add_panel(vec_step(bay, UP, is_door ? -0.5 : 1.1 + storey * STOREY_M), along, outward, 1,
                  is_door ? 2.8F : 1.3F, is_door ? COLOUR_BARK : GLASS, mesh);
    }
}

void house_build(const House *house, bool detailed, Mesh *mesh)
{
    vec3s along = house->along, across = glms_vec3_cross(along, UP);
    double half_length_m = house->length_m / 2, half_depth_m = house->depth_m / 2;
    mesh_box(mesh, vec_step(house->foot, UP, -FOUNDATION_M), along,
             vec(house->length_m, house->depth_m, house->eaves_m + FOUNDATION_M), house->wall);

    vec3s loft = vec_step(house->foot, UP, house->eaves_m);
    vec3s ridge = vec_step(loft, UP, half_depth_m * 0.8);
    double overhang_m = half_length_m + 0.3;
    for (int side = -1; side <= 1; side += 2) {
        vec3s end = glms_vec3_scale(along, side), outward = glms_vec3_scale(across, side);
        vec3s gable = vec_step(loft, end, half_length_m);
        mesh_triangle(mesh, vec_step(gable, across, half_depth_m),
                      vec_step(gable, across, -half_depth_m), vec_step(ridge, end, half_length_m),
                      end, house->wall);
        vec3s gutter =
            vec_step(ridge, glms_vec3_sub(vec_step(loft, outward, half_depth_m), ridge), 1.14);
        for (int face = -1; face <= 1; face += 2)
            mesh_quad(mesh, vec_step(ridge, along, overhang_m), vec_step(ridge, along, -overhang_m),
                      vec_step(gutter, along, -overhang_m), vec_step(gutter, along, overhang_m),
                      vec(0, 0, face), house->roof);
        if (!detailed)
            continue;
        add_openings(house, vec_step(house->foot, outward, half_depth_m), along, outward,
                     house->length_m, mesh);
        add_openings(house, vec_step(house->foot, end, half_length_m), across, end,
                     0.8F * house->depth_m, mesh);
    }
    if (detailed)
        mesh_box(mesh, vec_step(vec_step(ridge, along, 1.5), UP, -0.6), along, vec(0.7, 0.7, 1.4),
                 house->wall);
}

static void add_cottage(const Prop *prop, vec3s foot, CourseScenery face, bool detailed, Mesh *mesh)
{
    static const Colour walls[] = {COLOUR_WALL, COLOUR_WALL, COLOUR_WHITE, 0xEBCB94};
    Random random = prop->random;
    House house = {foot, prop->along, 1.44F * (float)prop->radius_m, (float)prop->radius_m};
    house.eaves_m = (float)random_between(&random, 3.2, face == SCENERY_TOWN ? 10 : 6.2);
    house.wall = walls[random_below(&random, COUNT_OF(walls))];
    house.roof = face == SCENERY_LAKE ? SLATE : COLOUR_ROOF;
    if (face == SCENERY_ISLAND) {
        house.wall = 0xFFFFFF;
        house.roof = random_below(&random, 2) ? 0x3C78B8 : COLOUR_ROOF;
    }
    house.roof = colour_scale(house.roof, random_between(&random, 0.8, 1.05));
    house_build(&house, detailed, mesh);
}

static void add_church(vec3s foot, vec3s along, bool detailed, Mesh *mesh)
{
    house_build(&(House){vec_step(foot, along, 2), along, 14, 8, 7, COLOUR_WHITE, COLOUR_ROOF},
                detailed, mesh);
    vec3s tower = vec_step(foot, along, -7), belfry = vec_step(tower, UP, 17);
    mesh_box(mesh, vec_step(tower, UP, -FOUNDATION_M), along, vec(4.6, 4.6, 17 + FOUNDATION_M),
             COLOUR_WALL);
    Ring spire[] = {{-0.02F, 0, 0, SLATE}, {0, 3.4F, 3.4F, SLATE}, {0.2F, 1.7F, 1.7F, SLATE}, {1}};
    mesh_loft(mesh, belfry, vec_step(belfry, UP, 12), spire, 4, 8);
    for (int face = 0; face < 4; face++) {
        vec3s out = glms_vec3_rotate(along, face * GLM_PI_2f, UP);
        add_panel(vec_step(vec_step(tower, out, 2.3), UP, 13), glms_vec3_cross(out, UP), out, 1.4F,
                  2.6F, COLOUR_INK, mesh);
    }
}

static void add_windmill(vec3s foot, vec3s along, Mesh *mesh)
{
    Ring body[] = {{-0.4F, 4.6F, 4.6F, COLOUR_WHITE},
                   {0.8F, 2.4F, 2.4F, COLOUR_BARK},
                   {0.81F, 2.9F, 2.9F, COLOUR_ROOF},
                   {1}};
    mesh_loft(mesh, foot, vec_step(foot, UP, 16), body, 4, 8);
    vec3s hub = vec_step(vec_step(foot, UP, 12.6), along, -4), across = glms_vec3_cross(along, UP);
    mesh_tube(mesh, hub, vec_step(hub, along, 3), 0.35, 4, COLOUR_BARK);
    for (int sail = 0; sail < 4; sail++) {
        vec3s out = glms_vec3_rotate(across, 0.6F + sail * GLM_PI_2f, along);
        vec3s wide = glms_vec3_cross(out, along), root = vec_step(hub, out, 2),
              tip = vec_step(hub, out, 9.5);
        mesh_tube(mesh, hub, tip, 0.18, 3, COLOUR_BARK);
        mesh_sheet(mesh, root, tip, vec_step(tip, wide, 2), vec_step(root, wide, 1.7), 0xE9DCC0);
    }
}

static void add_ruin(vec3s foot, vec3s along, Mesh *mesh)
{
    Ring keep[] = {{-0.4F, 4.4F, 4.4F, MASONRY},
                   {0.86F, 3.8F, 3.8F, 0x9E968B},
                   {0.9F, 4.5F, 4.5F, MASONRY},
                   {1, 4.5F, 4.5F, 0x7F786F},
                   {0.99F}};
    vec3s centre = vec_step(foot, along, 4);
    mesh_loft(mesh, centre, vec_step(centre, UP, 15), keep, 5, 10);
    for (int i = 0; i < 7; i++) {
        vec3s out = glms_vec3_rotate(along, i * GLM_PIf / 4, UP);
        mesh_box(mesh, vec_step(vec_step(centre, out, 3.8), UP, 15), out, vec(0.9, 1.6, 1.3),
                 MASONRY);
    }
    for (int i = 0; i < 4; i++)
        mesh_box(mesh, vec_step(vec_step(foot, along, -1 - 2.6 * i), UP, -FOUNDATION_M), along,
                 vec(2.6, 1.6, FOUNDATION_M + 8 - 1.7 * i), colour_scale(MASONRY, 1 - 0.04 * i));
}

static void add_pagoda(vec3s foot, Random *random, Mesh *mesh)
{
    int tiers = 3 + 2 * (int)random_below(random, 3);
    Ring plinth[] = {{-5, 9, 9, MASONRY}, {1, 8.4F, 8.4F, COLOUR_PAVING}, {1.01F}};
    mesh_loft(mesh, foot, vec_step(foot, UP, 1.2), plinth, 3, 8);
    for (int tier = 0; tier < tiers; tier++) {
        float wall_m = 5 - 0.42F * tier, eaves_m = wall_m + 3;
        vec3s floor = vec_step(foot, UP, 1.2 + 4.4 * tier);
        Ring storey[] = {
            {0, wall_m, wall_m, LACQUER},        {0.3F, wall_m, wall_m, COLOUR_WALL},
            {0.55F, wall_m, wall_m, LACQUER},    {0.66F, wall_m, wall_m, 0x7A2A24},
            {0.78F, eaves_m, eaves_m, 0x3F5E63}, {0.8F, eaves_m - 1.4F, eaves_m - 1.4F, 0x4B6F73},
            {tier == tiers - 1 ? 1.6F : 1.25F}};
        mesh_loft(mesh, floor, vec_step(floor, UP, 4.4), storey, COUNT_OF(storey), 8);
    }
    vec3s top = vec_step(foot, UP, 2.6 + 4.4 * tiers);
    Ring finial[] = {{0, 0.3F, 0.3F, COLOUR_YELLOW}, {0.4F, 0.8F, 0.8F, COLOUR_YELLOW}, {1}};
    mesh_loft(mesh, top, vec_step(top, UP, 5), finial, 3, 5);
}

static void add_lighthouse(vec3s foot, vec3s along, bool detailed, Mesh *mesh)
{
    Ring tower[] = {{-0.25F, 3.8F, 3.8F, 0xFFFFFF},
                    {0.16F, 3.2F, 3.2F, COLOUR_MARKER},
                    {0.32F, 2.95F, 2.95F, 0xFFFFFF},
                    {0.48F, 2.7F, 2.7F, COLOUR_MARKER},
                    {0.64F, 2.45F, 2.45F, 0xFFFFFF},
                    {0.78F, 2.2F, 2.2F, COLOUR_INK},
                    {0.8F, 3.1F, 3.1F, COLOUR_INK},
                    {0.82F, 1.6F, 1.6F, TAGGED(0xFFF0A8, MATERIAL_LAMP)},
                    {0.91F, 1.6F, 1.6F, COLOUR_MARKER},
                    {0.915F, 2.2F, 2.2F, COLOUR_MARKER},
                    {1}};
    mesh_loft(mesh, foot, vec_step(foot, UP, 30), tower, COUNT_OF(tower), 10);
    house_build(&(House){vec_step(foot, along, 6), along, 7.5F, 5.5F, 3.2F, 0xFFFFFF, COLOUR_ROOF},
                detailed, mesh);
}

void building_build(const Prop *prop, vec3s foot, CourseScenery face, bool detailed, Mesh *mesh)
{
    Random random = prop->random;
    Ring silo[] = {{-0.4F, 2.4F, 2.4F, 0xC9CDD2}, {0.85F, 2.4F, 2.4F, SLATE}, {1}};
    vec3s yard = vec_step(foot, prop->along, 7.5);
    switch (prop->kind) {
    case PROP_BARN:
        house_build(
            &(House){vec_step(foot, prop->along, -2), prop->along, 13, 9, 5, 0xA8463A, SLATE},
            detailed, mesh);
        mesh_loft(mesh, yard, vec_step(yard, UP, 13), silo, 3, 8);
        break;
    case PROP_CHURCH:
        add_church(foot, prop->along, detailed, mesh);
        break;
    case PROP_WINDMILL:
        add_windmill(foot, prop->along, mesh);
        break;
    case PROP_RUIN:
        add_ruin(foot, prop->along, mesh);
        break;
    case PROP_PAGODA:
        add_pagoda(foot, &random, mesh);
        break;
    case PROP_LIGHTHOUSE:
        add_lighthouse(foot, prop->along, detailed, mesh);
        break;
    default:
        add_cottage(prop, foot, face, detailed, mesh);
    }
}
