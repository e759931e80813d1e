/* The system's fonts, opened for shaping and drawing. */
#pragma once

#include "common/base/error.h"

#include <hb.h>
#include <stdint.h>

typedef enum { FONT_MEDIUM, FONT_BOLD, FONT_WEIGHT_COUNT } FontWeight;

enum { FACE_NONE = -1 };

typedef struct Fonts Fonts;

typedef struct {
    uint16_t face;
    uint16_t index; /* within the face; 0 is its box for a missing character */
} GlyphId;

typedef struct {
    uint8_t *coverage; /* width x height, top row first; NULL for a blank. Release with free() */
    int width, height;
    int left, top; /* from the pen on the baseline, in pixels to the right and down */
} FontImage;

Fonts *fonts_create(Error *err);
void fonts_destroy(Fonts *fonts);
/* The face that the program's own words are set in. */
int fonts_main_face(const Fonts *fonts, FontWeight weight);
/* The best face that has all of these characters, or FACE_NONE. */
int fonts_find_face(Fonts *fonts, FontWeight weight, const uint32_t *code_points, int count);
/* Borrowed, and measured in 64ths of a pixel until the next call. */
hb_font_t *fonts_for_shaping(Fonts *fonts, int face, int size_px);
FontImage fonts_draw(Fonts *fonts, GlyphId glyph, int size_px);
