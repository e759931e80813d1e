#include "client/life/people.h"

#include "common/base/memory.h"

enum { SHIRT, TROUSERS, SKIN, HAIR };

#define OF(slot) TAGGED(0xFFFFFF, MESH_FIRST_SLOT + (slot))

static const struct {
    float hand[3]; /* the right; the left mirrors it, but for... */
    float swing;   /* ...the swing of arms and legs in a step */
} POSES[KEY_COUNT] = {
    [KEY_STAND] = {{0.27F, 0.04F, 0.82F}},       [KEY_STEP] = {{0.27F, 0, 0.86F}, 0.3F},
    [KEY_STEP + 1] = {{0.27F, 0, 0.86F}, -0.3F}, [KEY_CLAP] = {{0.24F, 0.44F, 1.3F}},
    [KEY_CLAP + 1] = {{0.03F, 0.46F, 1.32F}},    [KEY_CHEER] = {{0.52F, 0.14F, 1.82F}},
    [KEY_CHEER + 1] = {{0.26F, 0.1F, 2}},        [KEY_OFFER] = {{0.62F, 0.42F, 1.52F}},
};

void person_build(KeyPose pose, bool detailed, Mesh *mesh)
{
    const float *hand = POSES[pose].hand, swing_m = POSES[pose].swing;
    Ring trunk[] = {{0, 0.19F, 0.13F, OF(SHIRT)}, {0.85F, 0.25F, 0.15F, OF(SHIRT)}, {1}};
    Ring head[] = {{0, 0, 0, OF(SKIN)}, {0.6F, 0.135F, 0.14F, OF(HAIR)}, {1}};
    Ring round_head[] = {
        {0, 0, 0, OF(SKIN)}, {0.3F, 0.11F, 0.12F, OF(SKIN)}, {0.72F, 0.12F, 0.13F, OF(HAIR)}, {1}};
    mesh_loft(mesh, vec(0, 0, 0.85), vec(0, 0, 1.52), trunk, 3, detailed ? 6 : 3);
    mesh_loft(mesh, vec(0, 0, 1.46), vec(0, 0, 1.8), detailed ? round_head : head, detailed ? 4 : 3,
              detailed ? 5 : 3);
    for (int side = -1; side <= 1; side += 2) {
        float ankle_m = detailed ? 0.06F : 0, wrist_m = detailed ? 0.045F : 0;
        Ring leg[] = {{0, 0.11F, 0.12F, OF(TROUSERS)}, {1, ankle_m, ankle_m}};
        Ring arm[] = {{0, 0.075F, 0.075F, OF(detailed ? SKIN : SHIRT)}, {1, wrist_m, wrist_m}};
        const float *end = pose == KEY_OFFER && side < 0 ? POSES[KEY_STAND].hand : hand;
        mesh_loft(mesh, vec(side * 0.09, 0, 0.9), vec(side * 0.11, side * swing_m, -0.1), leg, 2,
                  3);
        mesh_loft(mesh, vec(side * 0.22, 0, 1.4),
                  vec(side * end[0], end[1] - side * swing_m, end[2]), arm, 2, 3);
    }
    Ring bottle[] = {{0, 0, 0, 0xFFFFFF},
                     {0.05F, 0.07F, 0.07F, 0xFFFFFF},
                     {0.8F, 0.07F, 0.07F, COLOUR_BLUE},
                     {1}};
    if (pose == KEY_OFFER)
        mesh_loft(mesh, vec(hand[0], hand[1], hand[2] - 0.05), vec(hand[0], hand[1], hand[2] + 0.3),
                  bottle, 4, 5);
}

KeyPose person_pose(const Spectator *person, bool is_walking)
{
    static const KeyPose steps[] = {KEY_STEP, KEY_STAND, KEY_STEP + 1, KEY_STAND};
    int beat = (int)(person->stride * 4) % 4;
    if (person->errand == ERRAND_SERVE && person->attention > ATTENTION_NORMAL)
        return KEY_OFFER;
    if (is_walking)
        return steps[beat];
    if (person->attention == ATTENTION_ENGAGED)
        return (person->looks >> 20 & 3 ? KEY_CHEER : KEY_CLAP) + beat % 2;
    return person->attention == ATTENTION_NOTICING && person->looks >> 22 & 1 ? KEY_CLAP + beat % 2
                                                                              : KEY_STAND;
}

void person_colours(const Spectator *person, Colour out[PERSON_COLOURS])
{
    static const Colour trousers[] = {0x33405E, 0x2B2D36, 0xB9A782, 0x5A6B85};
    static const Colour skins[] = {0xF4C9A6, 0xEDB48C, 0xD9A178, 0xB07A52, 0x7A4E35};
    static const Colour hair[] = {0x2A211C, 0x6A4226, 0xC9A45C, 0xB9B9B9, 0x2A211C};
    /* Your soigneur wears your colour, to be found among the rest. */
    out[SHIRT] =
        person->errand == ERRAND_SERVE ? COLOUR_YOU : colour_of_clothes(person->looks >> 4);
    out[TROUSERS] = trousers[(person->looks >> 8) % COUNT_OF(trousers)];
    out[SKIN] = skins[(person->looks >> 12) % COUNT_OF(skins)];
    out[HAIR] = hair[(person->looks >> 16) % COUNT_OF(hair)];
}
