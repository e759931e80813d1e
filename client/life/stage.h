/* All of the 3D view that needs no graphics card: one moment of a race goes in, and what to draw
 * comes out. */
#pragma once

#include "client/world/peloton.h"
#include "client/world/scenery.h"

typedef struct Stage Stage;

typedef struct {
    View view;
    Light light;
    ChunkList chunks;
    PosedRiders riders;
    Mesh moving;   /* people, animals and rain, measured from the eye */
    double time_s; /* for ripples and flags */
    double cheer;  /* how loud the crowd is, from 0 to 1 */
} Shot;

/* Keeps its own copy of the course. */
Stage *stage_create(const Course *course, const Weather *weather, Quality quality);
void stage_destroy(Stage *stage);
const Scenery *stage_scenery(const Stage *stage);
/* It holds until the next call. */
const Shot *stage_shoot(Stage *stage, const SceneFrame *frame, double aspect);
