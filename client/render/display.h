/* Somewhere to draw: an SDL window with an OpenGL 3.3 context, or the same without a screen.
 * It starts and stops SDL's video and events, so there is one at a time, on the main thread. */
#pragma once

#include "common/base/error.h"

#include <SDL.h>

typedef struct Display Display;

typedef struct {
    int width, height; /* in the desktop's units */
    bool offscreen;    /* needs no screen, and is exactly that many pixels */
} DisplayOptions;

/* In pixels, of which a high-DPI window has more than SDL_GetWindowSize says. */
typedef struct {
    int width, height;
} DisplaySize;

/* NULL with ERR_NOT_FOUND when there is no screen, or ERR_UNSUPPORTED when OpenGL is too old. */
Display *display_create(const DisplayOptions *options, Error *err);
/* Destroy whatever holds OpenGL objects first. */
void display_destroy(Display *display);
SDL_Window *display_window(const Display *display);
/* Follows the window as it is resized. Never less than one pixel each way. */
DisplaySize display_size(const Display *display);
/* Whether the processor draws, for want of a graphics card. */
bool display_is_software(const Display *display);
bool display_is_offscreen(const Display *display);
/* Shows the frame, and waits as long as it takes to stay within the screen's rate. */
void display_present(Display *display);
/* Saves what has been drawn; call it before display_present. */
bool display_save_png(const Display *display, const char *path, Error *err);
