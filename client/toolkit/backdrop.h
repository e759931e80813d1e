/* Pictures behind the menus, made of overlay shapes so that a menu costs next to nothing. */
#pragma once

#include "client/render/overlay.h"

/* Quiet enough to write on. */
void backdrop_dusk(Overlay *overlay);
/* Three riders in the mountains, for the start screen; the left half is left for its menu. */
void backdrop_morning(Overlay *overlay);
