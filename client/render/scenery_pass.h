/* Draws all of a shot but its riders: the chunks, what moves among them, the clouds and the sky. */
#pragma once

#include "client/life/shot.h"
#include "client/render/draw_cost.h"

typedef struct SceneryPass SceneryPass;

/* `scenery` is borrowed. NULL on failure. */
SceneryPass *scenery_pass_create(const Scenery *scenery, Error *err);
void scenery_pass_destroy(SceneryPass *pass);
void scenery_pass_draw(SceneryPass *pass, const Shot *shot, DrawCost *cost);
