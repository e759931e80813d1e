/* The key poses of a spectator, facing along y, with their colours left to be filled in. */
#pragma once

#include "client/life/crowd.h"
#include "client/world/mesh.h"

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

void person_build(KeyPose pose, bool detailed, Mesh *mesh);
KeyPose person_pose(const Spectator *person, bool is_walking);
/* For mesh_stamp. */
void person_colours(const Spectator *person, Colour out[PERSON_COLOURS]);
