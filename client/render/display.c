/* The SDL window and its OpenGL context. */
#include "client/render/display.h"

#include "common/base/clock.h"
#include "common/base/memory.h"

#include <SDL_image.h>
#include <epoxy/gl.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WINDOW_MIN_WIDTH = 640, WINDOW_MIN_HEIGHT = 360, USUAL_REFRESH_HZ = 60, SOFTWARE_HZ = 30 };

struct Display {
    SDL_Window *window;
    SDL_GLContext context;
    bool software, offscreen;
    int64_t frame_min_ns, presented_ns;
};

static bool start_video(bool offscreen, Error *err)
{
    /* Signals belong to the program, which has a ride to save. */
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    if (offscreen)
        SDL_SetHintWithPriority(SDL_HINT_VIDEODRIVER, "offscreen", SDL_HINT_OVERRIDE);
    else if (!getenv("XDG_RUNTIME_DIR") &&
             !getenv("WAYLAND_DISPLAY")) /* libwayland would complain */
        SDL_SetHint(SDL_HINT_VIDEODRIVER, "x11,kmsdrm");
    bool started = SDL_InitSubSystem(SDL_INIT_VIDEO) == 0;
    if (offscreen)
        return started ||
               error_set(err, ERR_UNSUPPORTED, "cannot draw without a screen: %s", SDL_GetError());

    /* With no screen SDL falls back to a driver whose windows nobody can see. */
    const char *driver = started ? SDL_GetCurrentVideoDriver() : "dummy";
    if (strcmp(driver, "offscreen") == 0 || strcmp(driver, "dummy") == 0)
        return error_set(err, ERR_NOT_FOUND,
                         "there is no display to open a window on; start from a desktop, or ride "
                         "with --headless");
    return true;
}

static bool open_window(Display *display, const DisplayOptions *options, Error *err)
{
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_RED_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_GREEN_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_BLUE_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0); /* the scene brings its own */
    Uint32 flags = SDL_WINDOW_OPENGL;
    if (!options->offscreen)
        flags |= SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI;
    display->window = SDL_CreateWindow("Paceline", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                       options->width, options->height, flags);
    if (!display->window)
        return error_set(err, ERR_UNSUPPORTED, "cannot open an OpenGL window: %s", SDL_GetError());
    if (!options->offscreen)
        SDL_SetWindowMinimumSize(display->window, WINDOW_MIN_WIDTH, WINDOW_MIN_HEIGHT);

    display->context = SDL_GL_CreateContext(display->window);
    if (!display->context || epoxy_gl_version() < 33)
        return error_set(err, ERR_UNSUPPORTED,
                         "this computer's graphics are too old: Paceline needs OpenGL 3.3; update "
                         "the driver, or ride with --headless");
    return true;
}

/* Vertical sync may be refused, or stop while the window is hidden, so there is a limit as well.
 * With sync the limit is loose, or the two would beat against each other. */
static int64_t shortest_frame_ns(const Display *display)
{
    bool synced = SDL_GL_SetSwapInterval(1) == 0;
    if (display->software)
        return 1000000000 / SOFTWARE_HZ;
    SDL_DisplayMode mode = {0};
    SDL_GetCurrentDisplayMode(SDL_GetWindowDisplayIndex(display->window), &mode);
    int refresh_hz = mode.refresh_rate > 0 ? mode.refresh_rate : USUAL_REFRESH_HZ;
    return 1000000000 / (synced ? 2 * refresh_hz : refresh_hz);
}

Display *display_create(const DisplayOptions *options, Error *err)
{
    Display *display = memory_zeroed(1, sizeof *display);
    if (!start_video(options->offscreen, err) || !open_window(display, options, err)) {
        display_destroy(display);
        return NULL;
    }
    const char *renderer = (const char *)glGetString(GL_RENDERER);
    display->software = renderer && (strstr(renderer, "llvmpipe") || strstr(renderer, "softpipe"));
    display->offscreen = options->offscreen;
    display->frame_min_ns = options->offscreen ? 0 : shortest_frame_ns(display);
    return display;
}

void display_destroy(Display *display)
{
    if (!display)
        return;
    if (display->context)
        SDL_GL_DeleteContext(display->context);
    if (display->window)
        SDL_DestroyWindow(display->window);
    SDL_Quit();
    free(display);
}

SDL_Window *display_window(const Display *display)
{
    return display->window;
}

DisplaySize display_size(const Display *display)
{
    DisplaySize size;
    SDL_GL_GetDrawableSize(display->window, &size.width, &size.height);
    return (DisplaySize){SDL_max(size.width, 1), SDL_max(size.height, 1)};
}

bool display_is_software(const Display *display)
{
    return display->software;
}

bool display_is_offscreen(const Display *display)
{
    return display->offscreen;
}

void display_present(Display *display)
{
    SDL_GL_SwapWindow(display->window);
    int64_t early_ns = display->presented_ns + display->frame_min_ns - clock_monotonic_ns();
    if (early_ns > 0)
        clock_sleep_ms(early_ns / 1000000);
    display->presented_ns = clock_monotonic_ns();
}

static SDL_Surface *read_frame(DisplaySize size)
{
    SDL_Surface *picture =
        SDL_CreateRGBSurfaceWithFormat(0, size.width, size.height, 24, SDL_PIXELFORMAT_RGB24);
    if (!picture)
        return NULL;
    uint8_t *rgba = memory_zeroed((size_t)size.width * size.height, 4);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
    glReadPixels(0, 0, size.width, size.height, GL_RGBA, GL_UNSIGNED_BYTE, rgba);
    for (int y = 0; y < size.height; y++) {
        const uint8_t *from = rgba + (size_t)(size.height - 1 - y) * size.width * 4;
        uint8_t *to = (uint8_t *)picture->pixels + (size_t)y * picture->pitch;
        for (int x = 0; x < size.width; x++)
            memcpy(to + 3 * x, from + 4 * x, 3);
    }
    free(rgba);
    return picture;
}

bool display_save_png(const Display *display, const char *path, Error *err)
{
    SDL_Surface *picture = read_frame(display_size(display));
    if (!picture)
        return error_set(err, ERR_IO, "cannot copy the frame: %s", SDL_GetError());
    FILE *file = fopen(path, "wb");
    bool saved = file && IMG_SavePNG_RW(picture, SDL_RWFromFP(file, SDL_FALSE), 1) == 0 &&
                 !ferror(file) && fflush(file) == 0;
    if (!saved)
        error_set(err, ERR_IO, "cannot write %s: %s", path, strerror(errno));
    if (file)
        fclose(file);
    SDL_FreeSurface(picture);
    return saved;
}
