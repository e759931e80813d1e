/* The page's canvas, its events, its fonts and Web Audio. */
#include "client/platform/display.h"

#include "client/platform/web/host.h"
#include "common/base/memory.h"

#include <stdlib.h>

struct Display {
    char *text; /* of the last input */
};

Display *display_create(const DisplayOptions *options, Error *err)
{
    (void)options; /* the page has one canvas, and says how large it is */
    if (host_display_open())
        return memory_zeroed(1, sizeof(Display));
    error_set(err, ERR_UNSUPPORTED,
              "this browser cannot draw in 3D, as it has no WebGL 2; update it, or switch on its "
              "graphics acceleration");
    return NULL;
}

void display_destroy(Display *display)
{
    if (display)
        free(display->text);
    free(display);
}

DisplaySize display_size(const Display *display)
{
    (void)display;
    return (DisplaySize){host_display_width(), host_display_height()};
}

float display_density(const Display *display)
{
    (void)display;
    return (float)host_display_density();
}

bool display_is_software(const Display *display)
{
    return display && host_display_is_software();
}

bool display_is_offscreen(const Display *display)
{
    return !display;
}

bool display_is_hidden(const Display *display)
{
    return !display || host_display_is_hidden();
}

/* The page has the size of its tab. */
void display_resize(Display *display, int width, int height)
{
    (void)display, (void)width, (void)height;
}

void display_set_full_screen(Display *display, bool is_full)
{
    (void)display;
    host_set_full_screen(is_full);
}

void display_set_title(Display *display, const char *title)
{
    (void)display;
    host_set_title(title);
}

/* The browser shows what has been drawn once the frame returns. */
void display_present(Display *display)
{
    (void)display;
}

/* ---- Input ---- */

bool display_next_input(Display *display, DisplayInput *out)
{
    HostInput input;
    if (!host_next_input(&input))
        return false;
    display->text = memory_resize(display->text, input.text_size, 1);
    host_input_text(display->text, input.text_size);
    *out =
        (DisplayInput){input.kind,     input.key,     input.shift, input.control, input.is_repeat,
                       input.is_touch, display->text, input.x,     input.y,       input.rows};
    return true;
}

bool display_key_is_down(Key key)
{
    return host_key_is_down(key);
}

bool display_is_touched(const Display *display)
{
    return display && host_is_touched();
}

bool display_pick_file(Display *display)
{
    host_pick_file();
    return display;
}

bool display_edit_text(Display *display, const char *label, const char *text, Typing typing)
{
    host_edit_text(label, text, typing);
    return display;
}

/* ---- Fonts ---- */

struct SystemFonts {
    bool bold;
};

SystemFonts *system_fonts_rank(bool bold)
{
    return memory_copy(&(SystemFonts){bold}, sizeof(SystemFonts));
}

void system_fonts_destroy(SystemFonts *fonts)
{
    free(fonts);
}

int system_fonts_count(const SystemFonts *fonts)
{
    (void)fonts;
    return host_font_count();
}

bool system_font_has(const SystemFonts *fonts, int rank, uint32_t code_point)
{
    (void)fonts;
    return host_font_has(rank, code_point);
}

const char *system_font_path(const SystemFonts *fonts, int rank, int *face_index)
{
    static char path[128];
    *face_index = 0;
    return host_font_path(fonts->bold, rank, path, sizeof path) ? path : NULL;
}

/* ---- Sound ---- */

bool speaker_open(int sample_hz)
{
    return host_speaker_open(sample_hz);
}

/* It falls silent when its samples run out. */
void speaker_close(void)
{
}

size_t speaker_samples_waiting(void)
{
    return host_speaker_waiting();
}

void speaker_play(const float *samples, size_t count)
{
    host_speaker_play(samples, count);
}
