/* The shapes of trees, houses and undergrowth. Each reaches below its foot, to meet a slope. */
#include "client/world/props.h"

#include "client/world/light.h"
#include "common/base/memory.h"

/* A patch of darker ground on the side away from the sun. */
static void add_shadow(const Prop *prop, const Tile *tile, const Land *land, Mesh *mesh)
{
    enum { SIDES = 7 };
    vec3s to_sun = light_outdoors().to_sun;
    vec3s away = glms_vec3_normalize(vec(-to_sun.x, -to_sun.y, 0));
    Position centre = position_step(prop->foot, away, 0.7 * prop->radius_m);
    vec3s points[SIDES + 1];
    for (int i = 0; i <= SIDES; i++) {
        vec3s out = glms_vec3_rotate(away, i * 2 * GLM_PIf / SIDES, UP);
        out = vec_step(out, away, 0.45 * glms_vec3_dot(out, away));
        Position place = position_step(centre, out, i < SIDES ? 0.8 * prop->radius_m : 0);
        place.z = tile_height(tile, place.x, place.y) + 0.1;
        if (place.z < land->water_level_m + 0.8 ||
            fabs(place.z - prop->foot.z) > 0.5 * prop->radius_m)
            return;
        points[i] = position_from(place, tile->origin);
    }
    Colour ground =
        land_colour(land, centre.x, centre.y, land_at(land, centre.x, centre.y).alpine, 1);
    Colour shade = colour_mix(ground, 0x1C3A40, 0.36);
    for (int i = 0; i < SIDES; i++)
        mesh_triangle(mesh, points[SIDES], points[i], points[(i + 1) % SIDES], UP, shade);
}

static void add_pine(vec3s foot, float radius_m, bool detailed, Random *random, Mesh *mesh)
{
    vec3s tip = vec_step(foot, UP, radius_m * random_between(random, 3.7, 4.7));
    Colour colour = colour_mix(COLOUR_PINE, 0x4A8A55, random_between(random, 0, 0.7));
    if (!detailed) {
        Ring cone[] = {{-0.03F, radius_m, radius_m, colour}, {1}};
        mesh_loft(mesh, foot, tip, cone, 2, 5);
        return;
    }
    mesh_tube(mesh, vec_step(foot, UP, -0.6), glms_vec3_lerp(foot, tip, 0.25F), radius_m * 0.1, 4,
              COLOUR_BARK);
    for (int tier = 0; tier < 3; tier++) {
        float spread_m = radius_m * (1 - 0.24F * tier);
        float base = 0.14F + 0.22F * tier;
        Ring cone[] = {{base + 0.04F, 0, 0, colour},
                       {base, spread_m, spread_m, colour_scale(colour, 1 + 0.05 * tier)},
                       {base + 0.46F - 0.02F * tier}};
        /* Only the lowest tier is ever seen from below. */
        mesh_loft(mesh, foot, tip, cone + (tier > 0), tier > 0 ? 2 : 3, 7 - tier % 2);
    }
}

static void add_broadleaf(vec3s foot, float radius_m, bool detailed, Random *random, Mesh *mesh)
{
    Colour colour = random_unit(random) < 0.16
                        ? COLOUR_AUTUMN
                        : colour_mix(COLOUR_LEAF, 0x8DB84A, random_unit(random));
    vec3s crown = vec_step(foot, UP, radius_m * 1.6);
    mesh_tube(mesh, vec_step(foot, UP, -0.6), crown, radius_m * 0.11, detailed ? 4 : 3,
              COLOUR_BARK);
    mesh_lump(mesh, crown, vec(radius_m * 0.9, radius_m * 0.9, radius_m), detailed, random, colour);
    if (!detailed)
        return;
    double angle = random_between(random, 0, 2 * PI);
    vec3s bough = vec_step(crown, vec(cos(angle), sin(angle), -0.8), radius_m * 0.42);
    mesh_lump(mesh, bough, glms_vec3_fill(radius_m * 0.58F), true, random,
              colour_scale(colour, 0.94));
}

/* A door and windows on the wall whose middle, at floor level, is `base`. */
static void add_openings(vec3s base, vec3s along, vec3s outward, Mesh *mesh)
{
    for (int i = -1; i <= 1; i++) {
        vec3s left = vec_step(vec_step(base, outward, 0.04), along, 2.4 * i - 0.5);
        vec3s right = vec_step(left, along, 1);
        double sill_m = i == 0 ? -0.5 : 1.2;
        mesh_quad(mesh, vec_step(left, UP, sill_m), vec_step(right, UP, sill_m),
                  vec_step(right, UP, 2.4), vec_step(left, UP, 2.4), outward,
                  i == 0 ? COLOUR_BARK : 0x46607E);
    }
}

static void add_house(vec3s foot, float radius_m, bool detailed, Random *random, Mesh *mesh)
{
    static const Colour walls[] = {COLOUR_WALL, COLOUR_WALL, COLOUR_WHITE, 0xEBCB94};
    enum { FOUNDATION_M = 3 };
    double angle = random_between(random, 0, PI);
    vec3s along = vec(cos(angle), sin(angle), 0);
    vec3s across = glms_vec3_cross(along, UP);
    double half_length_m = radius_m * 0.72;
    double half_depth_m = radius_m * 0.5;
    double eaves_m = random_between(random, 3.2, 4.6);
    Colour wall = walls[random_below(random, COUNT_OF(walls))];
    Colour roof = colour_scale(COLOUR_ROOF, random_between(random, 0.8, 1.05));
    mesh_box(mesh, vec_step(foot, UP, -FOUNDATION_M), along,
             vec(2 * half_length_m, 2 * half_depth_m, eaves_m + FOUNDATION_M), wall);

    vec3s loft = vec_step(foot, UP, eaves_m);
    vec3s ridge = vec_step(loft, UP, half_depth_m * 0.8);
    double overhang_m = half_length_m + 0.4;
    for (int side = -1; side <= 1; side += 2) {
        vec3s gable = vec_step(loft, along, side * half_length_m);
        mesh_triangle(
            mesh, vec_step(gable, across, half_depth_m), vec_step(gable, across, -half_depth_m),
            vec_step(ridge, along, side * half_length_m), glms_vec3_scale(along, side), wall);
        vec3s outward = glms_vec3_scale(across, side);
        vec3s gutter =
            vec_step(ridge, glms_vec3_sub(vec_step(loft, outward, half_depth_m), ridge), 1.16);
        for (int face = -1; face <= 1; face += 2)
            mesh_quad(mesh, vec_step(ridge, along, overhang_m), vec_step(ridge, along, -overhang_m),
                      vec_step(gutter, along, -overhang_m), vec_step(gutter, along, overhang_m),
                      vec(0, 0, face), roof);
        if (detailed)
            add_openings(vec_step(foot, outward, half_depth_m), along, outward, mesh);
    }
    if (detailed)
        mesh_box(mesh, vec_step(vec_step(ridge, along, 1.5), UP, -0.6), along, vec(0.7, 0.7, 1.4),
                 wall);
}

void prop_build(const Prop *prop, const Tile *tile, const Land *land, bool detailed, Mesh *mesh)
{
    static const Colour petals[] = {COLOUR_WHITE, COLOUR_WHITE, COLOUR_YELLOW, 0xD98AD0};
    Random random = prop->random;
    vec3s foot = position_from(prop->foot, tile->origin);
    float radius_m = (float)prop->radius_m;
    vec3s middle = vec_step(foot, UP, radius_m * 0.3);
    vec3s squat = glms_vec3_scale(vec(0.9, 0.9, 0.65), radius_m);
    switch (prop->kind) {
    case PROP_PINE:
        add_pine(foot, radius_m, detailed, &random, mesh);
        break;
    case PROP_BROADLEAF:
        add_broadleaf(foot, radius_m, detailed, &random, mesh);
        break;
    case PROP_HOUSE:
        add_house(foot, radius_m, detailed, &random, mesh);
        break;
    case PROP_BUSH:
        mesh_lump(mesh, middle, squat, true, &random, colour_scale(COLOUR_LEAF, 0.88));
        break;
    case PROP_STONE:
        mesh_lump(mesh, middle, squat, radius_m > 0.3F, &random, colour_scale(COLOUR_ROCK, 1.15));
        break;
    case PROP_FLOWER: {
        Colour colour = petals[random_below(&random, COUNT_OF(petals))];
        mesh_lump(mesh, middle, squat, false, &random, colour);
        break;
    }
    }
    if (tile->level == 0 && (prop->kind == PROP_PINE || prop->kind == PROP_BROADLEAF))
        add_shadow(prop, tile, land, mesh);
}
