/* Draws posed riders as instances of one mesh for each level of detail. */
#pragma once

#include "client/render/gpu_mesh.h"
#include "client/world/peloton.h"

typedef struct RiderPass RiderPass;

RiderPass *rider_pass_create(Quality quality, Error *err); /* NULL on failure */
void rider_pass_destroy(RiderPass *pass);
/* After the scenery, which shadows and faded riders are blended with. */
void rider_pass_draw(RiderPass *pass, PosedRiders posed, const View *view, const Light *light,
                     DrawCost *cost);
