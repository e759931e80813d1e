/* Glyphs go on shelves in the order of first use and are found through an open hash table. Nothing
 * is evicted singly: only resizing the window fills the atlas, and then all of it is stale. */
#include "client/render/glyph.h"

#include "common/base/maths.h"
#include "common/base/memory.h"

#include <stdlib.h>
#include <string.h>

enum { SLOT_BITS = 14, SLOT_COUNT = 1 << SLOT_BITS, GLYPHS_MAX = SLOT_COUNT / 2 };

typedef struct {
    uint64_t key; /* 0 is free */
    Glyph glyph;
} GlyphSlot;

struct GlyphAtlas {
    Fonts *fonts;
    GlyphSlot slots[SLOT_COUNT];
    int glyph_count;
    int shelf_x, shelf_y, shelf_height;
    int changed_from, changed_to; /* rows */
    bool full;
    uint8_t pixels[GLYPH_ATLAS_SIDE][GLYPH_ATLAS_SIDE];
};

GlyphAtlas *glyph_atlas_create(Fonts *fonts)
{
    GlyphAtlas *atlas = memory_zeroed(1, sizeof *atlas);
    atlas->fonts = fonts;
    return atlas;
}

void glyph_atlas_destroy(GlyphAtlas *atlas)
{
    free(atlas);
}

void glyph_atlas_begin(GlyphAtlas *atlas)
{
    if (!atlas->full)
        return;
    memset(atlas->slots, 0, sizeof atlas->slots);
    atlas->glyph_count = atlas->shelf_x = atlas->shelf_y = atlas->shelf_height = 0;
    atlas->changed_from = atlas->changed_to = 0;
    atlas->full = false;
}

static bool shelve(GlyphAtlas *atlas, const FontImage *image, Glyph *glyph)
{
    if (atlas->shelf_x + image->width > GLYPH_ATLAS_SIDE) {
        atlas->shelf_y += atlas->shelf_height;
        atlas->shelf_x = atlas->shelf_height = 0;
    }
    if (atlas->glyph_count == GLYPHS_MAX || image->width > GLYPH_ATLAS_SIDE ||
        atlas->shelf_y + image->height > GLYPH_ATLAS_SIDE)
        return false;
    glyph->x = atlas->shelf_x;
    glyph->y = atlas->shelf_y;
    glyph->width = image->width;
    glyph->height = image->height;
    for (int row = 0; row < image->height; row++)
        memcpy(&atlas->pixels[glyph->y + row][glyph->x], image->coverage + row * image->width,
               image->width);
    atlas->glyph_count++;
    atlas->shelf_x += image->width;
    atlas->shelf_height = greater(atlas->shelf_height, image->height);
    atlas->changed_to = atlas->shelf_y + atlas->shelf_height;
    return true;
}

Glyph glyph_atlas_find(GlyphAtlas *atlas, GlyphId id, int size_px)
{
    uint64_t key = (uint64_t)id.face << 32 | (uint64_t)id.index << 16 | (uint64_t)size_px;
    uint64_t index = key * 0x9E3779B97F4A7C15U >> (64 - SLOT_BITS);
    while (atlas->slots[index].key && atlas->slots[index].key != key)
        index = (index + 1) % SLOT_COUNT;
    if (atlas->slots[index].key)
        return atlas->slots[index].glyph;

    FontImage image = fonts_draw(atlas->fonts, id, size_px);
    Glyph glyph = {.left = image.left, .top = image.top};
    if (shelve(atlas, &image, &glyph))
        atlas->slots[index] = (GlyphSlot){key, glyph};
    else
        atlas->full = true;
    free(image.coverage);
    return glyph;
}

GlyphRows glyph_atlas_take_changes(GlyphAtlas *atlas)
{
    if (atlas->changed_to <= atlas->changed_from)
        return (GlyphRows){0};
    GlyphRows rows = {atlas->pixels[atlas->changed_from], atlas->changed_from,
                      atlas->changed_to - atlas->changed_from};
    atlas->changed_from = atlas->changed_to = atlas->shelf_y;
    return rows;
}
