/* Every glyph in use, drawn once at its exact pixel size and packed into one picture, so that
 * all text is crisp and costs one texture. It is plain memory; overlay_painter uploads it. */
#pragma once

#include "client/render/font.h"

enum { GLYPH_ATLAS_SIDE = 2048 };

typedef struct GlyphAtlas GlyphAtlas;

typedef struct {
    int16_t x, y, width, height; /* in the atlas */
    int16_t left, top;           /* as in FontImage */
} Glyph;

typedef struct {
    const uint8_t *pixels; /* GLYPH_ATLAS_SIDE a row, starting at first_row */
    int first_row, row_count;
} GlyphRows;

/* `fonts` must outlive it. */
GlyphAtlas *glyph_atlas_create(Fonts *fonts);
void glyph_atlas_destroy(GlyphAtlas *atlas);
/* Call before a frame. An atlas that filled up is emptied here, where nothing refers to it. */
void glyph_atlas_begin(GlyphAtlas *atlas);
/* When the atlas is full, the glyph has no picture for this one frame. */
Glyph glyph_atlas_find(GlyphAtlas *atlas, GlyphId id, int size_px);
/* The rows drawn on since the last call. */
GlyphRows glyph_atlas_take_changes(GlyphAtlas *atlas);
