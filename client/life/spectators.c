#include "client/life/spectators.h"

#include "client/life/crowd.h"
#include "client/world/mesh.h"
#include "client/world/venue_shapes.h"
#include "common/base/memory.h"

#include <stdlib.h>

/* ---- One spectator's key poses, facing along y, with the colours left to be filled in ---- */

typedef enum {
    KEY_STAND,
    KEY_STEP,                 /* and its mirror image */
    KEY_CLAP = KEY_STEP + 2,  /* apart, and together */
    KEY_CHEER = KEY_CLAP + 2, /* wide, and high */
    KEY_OFFER = KEY_CHEER + 2,
    KEY_COUNT
} KeyPose;

enum { PERSON_COLOURS = 4 };

#define PERSON_EYES_M 1.62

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

static void person_build(KeyPose pose, bool detailed, Mesh *mesh)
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

static KeyPose person_pose(const Spectator *person, bool is_walking)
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

/* For mesh_stamp. */
static void person_colours(const Spectator *person, Colour out[PERSON_COLOURS])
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

/* ---- The crowds at the venues ---- */

enum { GATHERINGS = 4, PRESENT_M = 330, EARSHOT_M = 70, FULL_CHEER_VOICES = 25 };

typedef struct {
    const Venue *venue; /* NULL while unused */
    Crowd crowds[2];    /* left, right */
} Gathering;

struct Spectators {
    const Land *land;
    Quality quality;
    Gathering gatherings[GATHERINGS];
    Mesh poses[2][KEY_COUNT]; /* far, near */
};

Spectators *spectators_create(const Land *land, Quality quality)
{
    Spectators *spectators = memory_zeroed(1, sizeof *spectators);
    spectators->land = land;
    spectators->quality = quality;
    for (int i = 0; i < 2 * KEY_COUNT; i++)
        person_build(i % KEY_COUNT, i >= KEY_COUNT,
                     &spectators->poses[i / KEY_COUNT][i % KEY_COUNT]);
    return spectators;
}

void spectators_destroy(Spectators *spectators)
{
    for (int i = 0; spectators && i < 2 * KEY_COUNT; i++)
        mesh_free(&spectators->poses[i / KEY_COUNT][i % KEY_COUNT]);
    free(spectators);
}

static void gather(const Spectators *spectators, Gathering *gathering, const Venue *venue,
                   double share)
{
    static const int sizes[] = {[VENUE_START] = 36,
                                [VENUE_FINISH] = CROWD_MAX,
                                [VENUE_SPRINT] = 28,
                                [VENUE_SUMMIT] = 56,
                                [VENUE_WATER] = 4};
    const Land *land = spectators->land;
    gathering->venue = venue;
    for (int side = 0; side < 2; side++) {
        ViewingArea area = {
            .from_m = (float)-venue->before_m,
            .to_m = (float)venue->after_m,
            .barrier_m = (float)(BARRIER_OUT_M + (venue->kind == VENUE_WATER ? 1.2 : 0.4)),
            .depth_m = (float)(APRON_M - 0.6),
            .stalls = {{vec(venue_stall_m(venue), STALL_OUT_M, 3), (float)STALL_RADIUS_M}},
            .stall_count = 1,
            .most = sizes[venue->kind] * venue->has_apron[side] /
                    (spectators->quality == QUALITY_LOW ? 2 : 1),
            .has_soigneur = venue->kind == VENUE_WATER && venue->has_apron[side],
            .is_circuit = land->course->loop,
        };
        gathering->crowds[side] =
            crowd_make(&area, share, land->seed + 2 * (venue - land->venues.items) + side);
    }
}

static bool is_near(const Spectators *spectators, const Venue *venue, const View *view)
{
    return fabs(road_curve_gap_m(&spectators->land->road, view->distance_m, venue->line_m)) <
           PRESENT_M;
}

static void choose_venues(Spectators *spectators, const View *view, double share)
{
    const Venues *venues = &spectators->land->venues;
    for (const Venue *venue = venues->items; venue < venues->items + venues->count; venue++) {
        Gathering *unused = NULL;
        bool is_needed = is_near(spectators, venue, view);
        for (Gathering *one = spectators->gatherings;
             is_needed && one < spectators->gatherings + GATHERINGS; one++) {
            is_needed = one->venue != venue;
            unused = one->venue && is_near(spectators, one->venue, view) ? unused : one;
        }
        if (is_needed && unused)
            gather(spectators, unused, venue, share);
    }
}

void spectators_step(Spectators *spectators, const SceneFrame *frame, const View *view,
                     float elapsed_s)
{
    double share = crowd_schedule(frame->race_time_s, frame->over_s);
    choose_venues(spectators, view, share);
    for (Gathering *one = spectators->gatherings; one < spectators->gatherings + GATHERINGS;
         one++) {
        if (one->venue && !is_near(spectators, one->venue, view))
            one->venue = NULL;
        if (!one->venue || elapsed_s <= 0)
            continue;
        /* Nobody cheers a rider who stands in the pen. */
        bool is_coming = view->followed && view->followed->speed_mps > 1;
        double along_m = is_coming ? road_curve_gap_m(&spectators->land->road, one->venue->line_m,
                                                      view->followed->distance_m)
                                   : 1e6;
        for (int side = 0; side < 2; side++)
            crowd_step(&one->crowds[side], share, vec(along_m, -3, 0), elapsed_s);
    }
}

static void draw_crowd(const Spectators *spectators, const Gathering *gathering, int side,
                       const View *view, Mesh *mesh)
{
    const Crowd *crowd = &gathering->crowds[side > 0];
    bool is_low = spectators->quality == QUALITY_LOW;
    for (int i = 0; i < crowd->area.most; i++) {
        const Spectator *person = &crowd->people[i];
        vec3s place = crowd->boids[i].position;
        if (person->attention == ATTENTION_GONE)
            continue;
        RoadFrame road =
            road_curve_frame(&spectators->land->road, gathering->venue->line_m + place.x);
        vec3s out = glms_vec3_scale(road.level_right, (float)side);
        Position foot = position_step(
            position_step(road.centre, road.right, side * road.half_width_m), out, place.y);
        vec3s from_eye = position_from(foot, view->eye);
        float range_m = hypotf(from_eye.x, from_eye.y);
        if (range_m < 1.3F || !view_sees_ball(view, position_step(foot, UP, 1), 1.2))
            continue;
        Colour colours[PERSON_COLOURS];
        person_colours(person, colours);
        KeyPose pose = person_pose(person, glms_vec3_norm2(crowd->boids[i].velocity) > 0);
        vec3s facing = vec_step(glms_vec3_scale(out, person->facing.y),
                                glms_vec3_cross(UP, road.level_right), person->facing.x);
        /* People shrink away at the ends of the apron, where they come and go. */
        bool is_passing = person->errand == ERRAND_LEAVE || person->errand == ERRAND_STALL;
        double size =
            is_passing
                ? ramp(0.5, 2, lesser(place.x - crowd->area.from_m, crowd->area.to_m - place.x))
                : 1;
        mesh_stamp(mesh, &spectators->poses[range_m < (is_low ? 16 : 40)][pose], from_eye, facing,
                   (float)size * (0.88F + 0.012F * (float)(person->looks % 16)), colours);
    }
}

void spectators_draw(const Spectators *spectators, const View *view, Mesh *mesh)
{
    for (const Gathering *one = spectators->gatherings; one < spectators->gatherings + GATHERINGS;
         one++)
        for (int side = -1; one->venue && side <= 1; side += 2)
            draw_crowd(spectators, one, side, view, mesh);
}

double spectators_cheer(const Spectators *spectators, const View *view)
{
    static const double loudness[] = {
        [ATTENTION_NORMAL] = 0.12, [ATTENTION_NOTICING] = 0.4, [ATTENTION_ENGAGED] = 1};
    const RoadCurve *road = &spectators->land->road;
    double voices = road->in_hall ? 0.3 * FULL_CHEER_VOICES : 0;
    for (const Gathering *one = spectators->gatherings; one < spectators->gatherings + GATHERINGS;
         one++) {
        double along_m =
            one->venue ? road_curve_gap_m(road, one->venue->line_m, view->distance_m) : 0;
        for (int i = 0; one->venue && i < 2 * CROWD_MAX; i++) {
            const Crowd *crowd = &one->crowds[i % 2];
            voices += loudness[crowd->people[i / 2].attention] *
                      ramp(EARSHOT_M, 0, fabs(crowd->boids[i / 2].position.x - along_m));
        }
    }
    return lesser(voices / FULL_CHEER_VOICES, 1);
}

void spectators_lend_eyes(const Spectators *spectators, Camera *camera)
{
    const RoadCurve *road = &spectators->land->road;
    double best_m = 30, wanted_m = camera->stand_m;
    for (const Gathering *one = spectators->gatherings; one < spectators->gatherings + GATHERINGS;
         one++)
        for (int i = 0; one->venue && i < 2 * CROWD_MAX; i++) {
            const Crowd *crowd = &one->crowds[i % 2];
            const Spectator *person = &crowd->people[i / 2];
            vec3s place = crowd->boids[i / 2].position;
            double off_m = road_curve_gap_m(road, wanted_m, one->venue->line_m + place.x);
            if (person->attention == ATTENTION_GONE || person->errand != ERRAND_WATCH ||
                place.y > crowd->area.barrier_m + 0.5F || fabs(off_m) >= best_m || off_m < -8)
                continue;
            best_m = fabs(off_m);
            camera->stand_m = wanted_m + off_m;
            /* Leaning over the barrier, to see past the others. */
            camera->stand = position_step(
                road_curve_beside(road, camera->stand_m, i % 2 ? 1 : -1, place.y - 0.9), UP,
                PERSON_EYES_M);
        }
}
