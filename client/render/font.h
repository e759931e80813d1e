/* The machine's fonts as one typeface: Inter where it has the character, and otherwise the
 * best font that fontconfig knows, so that a name in any alphabet is readable. */
#pragma once

#include "common/base/error.h"

#include <stdint.h>

typedef enum { FONT_MEDIUM, FONT_BOLD, FONT_WEIGHT_COUNT } FontWeight;

typedef struct Fonts Fonts;

typedef struct {
    uint8_t *coverage; /* width x height, top row first; NULL for a blank. Release with free() */
    int width, height;
    int left, top; /* from the pen on the baseline, in pixels to the right and down */
    int advance;
} FontImage;

Fonts *fonts_create(Error *err);
void fonts_destroy(Fonts *fonts);
/* A character that no font has comes out as the first font's empty box. */
FontImage fonts_draw(Fonts *fonts, uint32_t code_point, FontWeight weight, int size_px);
