/* Gamepads, which act as keys, so that every screen takes them without knowing. */
#pragma once

#include "client/platform/display.h"

#include <SDL.h>

/* Pads may be plugged in at any time after this. Where they cannot be read, there are none. */
void gamepad_start(void);
/* Show it every event. Returns the key that this one stands for, or 0. */
Key gamepad_take(const SDL_Event *event);
