/* One rider in a kit, pedalling on a slowly turning stand, for choosing how to look. */
#pragma once

#include "client/render/display.h"
#include "client/world/frame.h"

typedef struct Turntable Turntable;

/* It needs the Display for as long as it lives. NULL on failure. */
Turntable *turntable_create(const Display *display, Error *err);
void turntable_destroy(Turntable *turntable);
/* Paints over `area` of the display, in pixels from the top left corner, with `background`
 * (0xRRGGBB) behind the rider. Leaves OpenGL as scene_draw does. */
void turntable_draw(Turntable *turntable, const Kit *kit, SDL_Rect area, uint32_t background,
                    double elapsed_s);
