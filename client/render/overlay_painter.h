/* Draws an overlay's list with OpenGL. It needs a Display for as long as it lives. */
#pragma once

#include "client/render/overlay.h"

typedef struct OverlayPainter OverlayPainter;

OverlayPainter *overlay_painter_create(Error *err);
void overlay_painter_destroy(OverlayPainter *painter);
/* Blends over what the display holds, in one draw call. A painter serves one overlay. */
void overlay_painter_draw(OverlayPainter *painter, Overlay *overlay);
