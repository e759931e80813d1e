/* The meshes that all riders share, and the kit that tells them apart. Each vertex belongs to one
 * bone, and its colour is multiplied by the paint that its tag names. */
#pragma once

#include "client/world/mesh.h"
#include "common/event/look.h"
#include "common/event/rules.h"

typedef enum { FIGURE_NEAR, FIGURE_MIDDLE, FIGURE_FAR, FIGURE_DETAILS } FigureDetail;

typedef enum {
    PAINT_NONE, /* white */
    PAINT_JERSEY,
    PAINT_BAND,
    PAINT_SHOULDERS,
    PAINT_SKIN,
    PAINT_HELMET,
    PAINT_FRAME,
    PAINT_COUNT
} Paint;

typedef struct {
    Colour paints[PAINT_COUNT];
} Kit;

/* Unless you choose otherwise, your own rider wears a colour that no bot has. */
Kit kit_of(RiderNumber rider, bool you, Look look);
void figure_build(FigureDetail detail, Mesh *mesh);
/* A disc of radius 1 on BONE_SHADOW. */
void figure_build_shadow(Mesh *mesh);
