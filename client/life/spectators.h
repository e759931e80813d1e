/* The crowds at the venues near the camera. Those further off do not exist. */
#pragma once

#include "client/world/camera.h"
#include "client/world/land.h"
#include "client/world/mesh.h"

typedef struct Spectators Spectators;

/* `land` is borrowed. */
Spectators *spectators_create(const Land *land, Quality quality);
void spectators_destroy(Spectators *spectators);
void spectators_step(Spectators *spectators, const SceneFrame *frame, const View *view,
                     float elapsed_s);
/* Adds those in view, measured from the eye. */
void spectators_draw(const Spectators *spectators, const View *view, Mesh *mesh);
/* How loud they are where the camera is, from 0 to 1. */
double spectators_cheer(const Spectators *spectators, const View *view);
/* Moves the roadside camera to the eyes of a spectator near it, if there is one. */
void spectators_lend_eyes(const Spectators *spectators, Camera *camera);
