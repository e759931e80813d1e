/* The window and all that is shown in it: what the loop in app.c and the events in input.c share.
 */
#pragma once

#include "client/render/overlay_painter.h"
#include "client/ui/screen.h"

typedef struct {
    App app;
    OverlayPainter *painter;
    int full_screen, resolution; /* the settings as they have been put into effect */

    OverlayVertex *shown; /* the menu on display, if that is still good */
    size_t shown_count;
    bool letter_is_spent; /* its key opened a screen, where it must not be typed as well */
} Window;

/* Turns one of SDL's events into passes of the top screen. */
void window_take_event(Window *window, const SDL_Event *event);
