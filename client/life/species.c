/* Animals are half again as large as life, or nobody would see them from a bike. */
#include "client/life/species.h"

/* clang-format off */
static const Species table[SPECIES_COUNT] = {
    /*                    name       kind         medium         count speed escape range patch height alarm  weights       shape          length leg    colours */
    [SPECIES_STARLING] = {"starling", SWARM_BOID,  LIVES_IN_AIR,   60,  9,    15,    9,    22,   17,    16,    1,   2.4F, 1,    PLAN_BIRD,     0.5F, 0,     0x25262F, 0x25262F},
    [SPECIES_GOOSE] =    {"goose",    SWARM_LED,   LIVES_IN_AIR,   9,   11,   15,    16,   70,   28,    14,    1,   2,    1.6F, PLAN_BIRD,     1.3F, 0,     0x8B8178, 0x3A3835},
    [SPECIES_GULL] =     {"gull",     SWARM_BOID,  LIVES_IN_AIR,   14,  7,    12,    24,   26,   12,    10,    0.4F, 2.4F, 0.5F, PLAN_BIRD,     0.9F, 0,     0xFFFFFF, 0xB9C2CC},
    [SPECIES_HERON] =    {"heron",    SWARM_FREE,  LIVES_IN_AIR,   1,   5,    8,     10,   28,   6,     14,    0,   0,    0,    PLAN_BIRD,     1.6F, 0,     0xB9C2CC, 0x6F7B8A},
    [SPECIES_SWAN] =     {"swan",     SWARM_PAIR,  LIVES_ON_WATER, 2,   0.5F, 1.8F,  9,    7,    0,     22,    1,   1,    0.3F, PLAN_SWIMMER,  1.8F, 0,     0xFFFFFF, 0xF08A2C},
    [SPECIES_FISH] =     {"fish",     SWARM_LED,   LIVES_ON_WATER, 14,  1,    3.5F,  4,    6,    0,     20,    1,   2,    1,    PLAN_FISH,     0.9F, 0,     0xF08A3C, 0xF5E6D0},
    [SPECIES_SHEEP] =    {"sheep",    SWARM_LOOSE, LIVES_ON_LAND,  12,  0.3F, 3,     12,   8,    0,     17,    0.2F, 3,    0,    PLAN_BEAST,    1.5F, 0.4F,  0xF5F1E6, 0x33323A},
    [SPECIES_DEER] =     {"deer",     SWARM_BAND,  LIVES_ON_LAND,  4,   0.7F, 7,     14,   9,    0,     26,    1,   2,    0.6F, PLAN_BEAST,    1.7F, 1.05F, 0xB0713C, 0x8A552C},
    [SPECIES_HAWK] =     {"hawk",     SWARM_FREE,  LIVES_IN_AIR,   1,   8,    17,    0,    18,   42,    0,     0,   0,    0,    PLAN_BIRD,     1.3F, 0,     0x7A5232, 0x4A3220},
};
/* clang-format on */

const Species *species_of(SpeciesId id)
{
    return &table[id];
}

static void add_body(Mesh *mesh, vec3s tail, vec3s nose, float half_width_m, int sides,
                     Colour colour)
{
    Ring rings[] = {{0, 0, 0, colour}, {0.6F, half_width_m, half_width_m, colour}, {1}};
    mesh_loft(mesh, tail, nose, rings, 3, sides);
}

static void add_bird(const Species *species, float beat, Mesh *mesh)
{
    float size_m = species->length_m;
    if (size_m > 0.6F)
        add_body(mesh, vec(0, -0.5 * size_m, 0), vec(0, 0.55 * size_m, 0), 0.12F * size_m, 3,
                 species->coat);
    for (int side = -1; side <= 1; side += 2) {
        vec3s tip = glms_vec3_scale(vec(side * 0.95, -0.15, 0.55 * beat), size_m);
        vec3s front = vec(0, 0.3 * size_m, 0);
        mesh_sheet(mesh, front, tip, vec(0, -0.25 * size_m, -0.08 * size_m), front, species->trim);
    }
}

static void add_swimmer(const Species *species, float beat, Mesh *mesh)
{
    float size_m = species->length_m;
    vec3s head = vec(0, (0.36 + 0.02 * beat) * size_m, 0.58 * size_m);
    add_body(mesh, vec(0, -0.55 * size_m, 0.25 * size_m), vec(0, 0.45 * size_m, 0), 0.22F * size_m,
             5, species->coat);
    mesh_tube(mesh, vec(0, 0.3 * size_m, 0), head, 0.045 * size_m, 4, species->coat);
    add_body(mesh, vec_step(head, vec(0, -1, 0.2), 0.07 * size_m),
             vec_step(head, vec(0, 1, -0.3), 0.1 * size_m), 0.06F * size_m, 4, species->coat);
    add_body(mesh, head, vec_step(head, vec(0, 1, -0.35), 0.19 * size_m), 0.03F * size_m, 3,
             species->trim);
}

static void add_beast(const Species *species, float beat, Mesh *mesh)
{
    float size_m = species->length_m, leg_m = species->leg_m;
    float girth_m = size_m * (leg_m > size_m / 2 ? 0.16F : 0.3F);
    Ring trunk[] = {{0, 0, 0, species->coat},
                    {0.14F, girth_m, girth_m, species->coat},
                    {0.82F, girth_m, girth_m, species->coat},
                    {1}};
    vec3s chest = vec(0, 0.45 * size_m, leg_m + 0.7 * girth_m),
          head = vec_step(chest, vec(0, 0.25, 0.6), leg_m);
    mesh_loft(mesh, vec(0, -0.5 * size_m, chest.z), chest, trunk, 4, 5);
    mesh_tube(mesh, vec_step(chest, vec(0, -1, 0), 0.2), head, 0.11, 3, species->coat);
    add_body(mesh, vec_step(head, vec(0, 1, -0.4), 0.42), vec_step(head, vec(0, -1, 0.4), 0.16),
             0.16F, 4, species->trim);
    for (int leg = 0; leg < 4; leg++) {
        vec3s hip =
            vec((leg % 2 ? 0.55 : -0.55) * girth_m, (leg < 2 ? 0.27 : -0.32) * size_m, chest.z);
        vec3s hoof = vec(hip.x, hip.y + (leg % 3 ? 0.35 : -0.35) * beat * leg_m, -0.1);
        Ring limb[] = {{0, 0.11F, 0.11F, species->trim}, {1}};
        mesh_loft(mesh, hip, hoof, limb, 2, 3);
    }
}

/* The water is opaque, so a fish is its back, just breaking the surface. */
static void add_fish(const Species *species, float beat, Mesh *mesh)
{
    float size_m = species->length_m;
    add_body(mesh, vec(0.14 * beat * size_m, -0.5 * size_m, 0.03), vec(0, 0.5 * size_m, 0),
             0.14F * size_m, 4,
             beat > 0.5F ? colour_mix(species->coat, species->trim, 0.3) : species->coat);
}

void species_build(const Species *species, int pose, Mesh *mesh)
{
    static void (*const shapes[])(const Species *, float, Mesh *) = {[PLAN_BIRD] = add_bird,
                                                                     [PLAN_SWIMMER] = add_swimmer,
                                                                     [PLAN_BEAST] = add_beast,
                                                                     [PLAN_FISH] = add_fish};
    shapes[species->shape](species, sinf(2 * GLM_PIf * (float)pose / SPECIES_POSES), mesh);
}
