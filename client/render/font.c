/* The platform ranks the fonts, HarfBuzz measures them and FreeType draws them. Faces open on
 * first use: most rides never need the CJK font. */
#include "client/render/font.h"

#include "client/platform/display.h"
#include "common/base/maths.h"
#include "common/base/memory.h"

#include <ft2build.h>
#include FT_FREETYPE_H

enum { EMBOLDEN_MIN_PX = 22 };

typedef struct {
    FontWeight weight; /* that it was ranked for, which may be more than it has */
    int rank;
    FT_Face outlines;
    hb_font_t *shaping; /* NULL until it is open */
    int size_px;        /* that `outlines` is set to */
    bool broken;
} Face;

struct Fonts {
    SystemFonts *ranked[FONT_WEIGHT_COUNT];
    FT_Library freetype;
    Face *faces; /* the best first, for one weight after the other */
    int face_count;
    int main_faces[FONT_WEIGHT_COUNT];
};

static void add_ranked_faces(Fonts *fonts, FontWeight weight)
{
    fonts->ranked[weight] = system_fonts_rank(weight == FONT_BOLD);
    int count = system_fonts_count(fonts->ranked[weight]);
    fonts->faces = memory_resize(fonts->faces, fonts->face_count + count + 1, sizeof(Face));
    for (int rank = 0; rank < count; rank++)
        fonts->faces[fonts->face_count++] = (Face){weight, rank};
}

/* Joiners and variation selectors steer the shaping, and need no picture. */
static bool is_invisible(uint32_t code_point)
{
    return (code_point >= 0xFE00 && code_point <= 0xFE0F) ||
           hb_unicode_general_category(hb_unicode_funcs_get_default(), code_point) ==
               HB_UNICODE_GENERAL_CATEGORY_FORMAT;
}

static bool face_covers(const Fonts *fonts, const Face *face, const uint32_t *code_points,
                        int count)
{
    for (int i = 0; i < count; i++)
        if (!is_invisible(code_points[i]) &&
            !system_font_has(fonts->ranked[face->weight], face->rank, code_points[i]))
            return false;
    return true;
}

static bool open_face(Fonts *fonts, Face *face)
{
    if (face->shaping || face->broken)
        return !face->broken;
    int index;
    const char *path = system_font_path(fonts->ranked[face->weight], face->rank, &index);
    face->broken = !path || FT_New_Face(fonts->freetype, path, index, &face->outlines) != 0 ||
                   !FT_IS_SFNT(face->outlines); /* HarfBuzz reads no other kind */
    if (face->broken)
        return false;
    hb_blob_t *file = hb_blob_create_from_file(path);
    hb_face_t *tables = hb_face_create(file, index);
    face->shaping = hb_font_create(tables);
    hb_face_destroy(tables);
    hb_blob_destroy(file);
    return true;
}

int fonts_find_face(Fonts *fonts, FontWeight weight, const uint32_t *code_points, int count)
{
    for (int i = fonts->main_faces[weight]; i < fonts->face_count; i++) {
        Face *face = &fonts->faces[i];
        if (face->weight == weight && face_covers(fonts, face, code_points, count) &&
            open_face(fonts, face))
            return i;
    }
    return FACE_NONE;
}

Fonts *fonts_create(Error *err)
{
    FT_Library freetype;
    if (FT_Init_FreeType(&freetype) != 0) {
        error_set(err, ERR_UNSUPPORTED, "cannot draw text: FreeType did not start");
        return NULL;
    }
    Fonts *fonts = memory_zeroed(1, sizeof *fonts);
    fonts->freetype = freetype;
    for (int weight = 0; weight < FONT_WEIGHT_COUNT; weight++) {
        add_ranked_faces(fonts, weight);
        fonts->main_faces[weight] = fonts_find_face(fonts, weight, (uint32_t[]){'a'}, 1);
        if (fonts->main_faces[weight] == FACE_NONE) {
            error_set(err, ERR_NOT_FOUND, "no usable font was found; install fonts-inter");
            fonts_destroy(fonts);
            return NULL;
        }
    }
    return fonts;
}

void fonts_destroy(Fonts *fonts)
{
    if (!fonts)
        return;
    for (int i = 0; i < fonts->face_count; i++)
        hb_font_destroy(fonts->faces[i].shaping);
    free(fonts->faces);
    for (int weight = 0; weight < FONT_WEIGHT_COUNT; weight++)
        system_fonts_destroy(fonts->ranked[weight]);
    FT_Done_FreeType(fonts->freetype); /* and every face's outlines */
    free(fonts);
}

int fonts_main_face(const Fonts *fonts, FontWeight weight)
{
    return fonts->main_faces[weight];
}

hb_font_t *fonts_for_shaping(Fonts *fonts, int face, int size_px)
{
    hb_font_set_scale(fonts->faces[face].shaping, 64 * size_px, 64 * size_px);
    return fonts->faces[face].shaping;
}

/* Widens each stroke by one pixel, for a face that has no bold of its own. More would fill in
 * the counters of Han characters. */
static void embolden(FontImage *image)
{
    int width = image->width + 1;
    uint8_t *coverage = memory_zeroed(image->height, width);
    for (int y = 0; y < image->height; y++) {
        for (int x = 0; x < image->width; x++) {
            uint8_t ink = image->coverage[y * image->width + x], *out = &coverage[y * width + x];
            out[0] = clamp_int(out[0] + ink, 0, UINT8_MAX);
            out[1] = ink;
        }
    }
    free(image->coverage);
    image->coverage = coverage;
    image->width = width;
}

FontImage fonts_draw(Fonts *fonts, GlyphId glyph, int size_px)
{
    Face *face = &fonts->faces[glyph.face];
    if (face->size_px != size_px)
        FT_Set_Pixel_Sizes(face->outlines, 0, size_px);
    face->size_px = size_px;
    if (FT_Load_Glyph(face->outlines, glyph.index,
                      FT_LOAD_RENDER | FT_LOAD_NO_BITMAP | FT_LOAD_TARGET_LIGHT) != 0)
        return (FontImage){0};
    const FT_GlyphSlotRec *drawn = face->outlines->glyph;
    if (drawn->bitmap.width == 0 || drawn->bitmap.rows == 0)
        return (FontImage){0};
    FontImage image = {memory_zeroed(drawn->bitmap.rows, drawn->bitmap.width),
                       (int)drawn->bitmap.width, (int)drawn->bitmap.rows, drawn->bitmap_left,
                       -drawn->bitmap_top};
    for (int y = 0; y < image.height; y++)
        memcpy(image.coverage + y * image.width, drawn->bitmap.buffer + y * drawn->bitmap.pitch,
               image.width);
    if (face->weight == FONT_BOLD && size_px >= EMBOLDEN_MIN_PX &&
        !(face->outlines->style_flags & FT_STYLE_FLAG_BOLD))
        embolden(&image);
    return image;
}
