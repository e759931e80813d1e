/* Draws the scenery and the sky, building chunks as they come into view. */
#pragma once

#include "client/render/gpu_mesh.h"
#include "client/world/scenery.h"

typedef struct SceneryPass SceneryPass;

/* Borrows the scenery. NULL on failure. */
SceneryPass *scenery_pass_create(Scenery *scenery, Error *err);
void scenery_pass_destroy(SceneryPass *pass);
/* Leaves no pixel unpainted. */
void scenery_pass_draw(SceneryPass *pass, const View *view, double elapsed_s, DrawCost *cost);
