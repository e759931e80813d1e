/* SDL2_ttf has no fallback chain, so fontconfig ranks the fonts once and each character takes the
 * first that covers it. Faces open on first use: most rides never need the CJK font. */
#include "client/render/font.h"

#include "common/base/memory.h"

#include <SDL_ttf.h>
#include <fontconfig/fontconfig.h>

enum { EMBOLDEN_MIN_PX = 22 };

typedef struct {
    TTF_Font *font;
    int size_px;
    bool broken;
} Face;

typedef struct {
    FcFontSet *ranked;
    Face *faces; /* one for each of `ranked` */
} Chain;

struct Fonts {
    FcConfig *config;
    Chain chains[FONT_WEIGHT_COUNT];
};

static Chain rank_fonts(FcConfig *config, const char *wanted)
{
    FcPattern *pattern = FcNameParse((const FcChar8 *)wanted);
    FcConfigSubstitute(config, pattern, FcMatchPattern);
    FcDefaultSubstitute(pattern);
    FcResult result;
    FcFontSet *ranked = FcFontSort(config, pattern, FcTrue, NULL, &result);
    FcPatternDestroy(pattern);
    if (!ranked)
        ranked = FcFontSetCreate();
    return (Chain){ranked, memory_zeroed(ranked->nfont + 1, sizeof(Face))};
}

static bool face_covers(const FcPattern *pattern, uint32_t code_point)
{
    FcCharSet *characters;
    return FcPatternGetCharSet(pattern, FC_CHARSET, 0, &characters) == FcResultMatch &&
           FcCharSetHasChar(characters, code_point);
}

static TTF_Font *face_at_size(Face *face, const FcPattern *pattern, int size_px)
{
    if (!face->font && !face->broken) {
        FcChar8 *path;
        FcBool outline = FcFalse;
        int index = 0;
        FcPatternGetBool(pattern, FC_OUTLINE, 0, &outline);
        FcPatternGetInteger(pattern, FC_INDEX, 0, &index);
        if (outline && FcPatternGetString(pattern, FC_FILE, 0, &path) == FcResultMatch)
            face->font = TTF_OpenFontIndex((const char *)path, size_px, index);
        if (face->font)
            TTF_SetFontHinting(face->font, TTF_HINTING_LIGHT);
        face->broken = !face->font;
    }
    if (face->font && face->size_px != size_px) {
        TTF_SetFontSize(face->font, size_px);
        face->size_px = size_px;
    }
    return face->font;
}

static TTF_Font *font_for(Chain *chain, uint32_t code_point, int size_px)
{
    for (int i = 0; i < chain->ranked->nfont; i++) {
        const FcPattern *pattern = chain->ranked->fonts[i];
        if (face_covers(pattern, code_point) && face_at_size(&chain->faces[i], pattern, size_px))
            return chain->faces[i].font;
    }
    return NULL;
}

Fonts *fonts_create(Error *err)
{
    static const char *const wanted[FONT_WEIGHT_COUNT] = {
        [FONT_MEDIUM] = "Inter,sans-serif:medium",
        [FONT_BOLD] = "Inter,sans-serif:bold",
    };
    if (TTF_Init() != 0) {
        error_set(err, ERR_UNSUPPORTED, "cannot draw text: %s", TTF_GetError());
        return NULL;
    }
    Fonts *fonts = memory_zeroed(1, sizeof *fonts);
    fonts->config = FcInitLoadConfigAndFonts();
    for (int weight = 0; weight < FONT_WEIGHT_COUNT; weight++) {
        fonts->chains[weight] = rank_fonts(fonts->config, wanted[weight]);
        if (!font_for(&fonts->chains[weight], 'a', 16)) {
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
    for (Chain *chain = fonts->chains; chain < fonts->chains + FONT_WEIGHT_COUNT; chain++) {
        if (!chain->ranked)
            continue;
        for (int i = 0; i < chain->ranked->nfont; i++)
            TTF_CloseFont(chain->faces[i].font);
        FcFontSetDestroy(chain->ranked);
        free(chain->faces);
    }
    if (fonts->config)
        FcConfigDestroy(fonts->config);
    TTF_Quit();
    free(fonts);
}

/* SDL2_ttf draws on a surface as tall as a whole line; the atlas wants the ink alone. */
static FontImage crop_to_ink(const SDL_Surface *surface)
{
    const uint8_t *pixels = surface->pixels;
    int left = surface->w, right = 0, top = surface->h, bottom = 0;
    for (int y = 0; y < surface->h; y++) {
        for (int x = 0; x < surface->w; x++) {
            if (!pixels[y * surface->pitch + x])
                continue;
            left = SDL_min(left, x);
            right = SDL_max(right, x + 1);
            top = SDL_min(top, y);
            bottom = y + 1;
        }
    }
    if (right <= left)
        return (FontImage){0};
    FontImage image = {.width = right - left, .height = bottom - top, .left = left, .top = top};
    image.coverage = memory_zeroed(image.height, image.width);
    for (int y = 0; y < image.height; y++)
        memcpy(image.coverage + y * image.width, pixels + (top + y) * surface->pitch + left,
               image.width);
    return image;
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
            out[0] = SDL_min(out[0] + ink, UINT8_MAX);
            out[1] = ink;
        }
    }
    free(image->coverage);
    image->coverage = coverage;
    image->width = width;
}

FontImage fonts_draw(Fonts *fonts, uint32_t code_point, FontWeight weight, int size_px)
{
    TTF_Font *font = font_for(&fonts->chains[weight], code_point, size_px);
    if (!font)
        font = font_for(&fonts->chains[weight], 'a', size_px);
    FontImage image = {0};
    int min_x, max_y, advance;
    if (TTF_GlyphMetrics32(font, code_point, &min_x, NULL, NULL, &max_y, &advance) != 0)
        return image;
    /* The shaded form has 8 bits a pixel, and its palette index is the coverage. */
    SDL_Surface *surface = TTF_RenderGlyph32_Shaded(
        font, code_point, (SDL_Color){255, 255, 255, 255}, (SDL_Color){0, 0, 0, 255});
    if (surface)
        image = crop_to_ink(surface);
    SDL_FreeSurface(surface);
    if (image.coverage && weight == FONT_BOLD && size_px >= EMBOLDEN_MIN_PX &&
        !(TTF_GetFontStyle(font) & TTF_STYLE_BOLD))
        embolden(&image);
    image.left += SDL_min(min_x, 0);
    image.top -= SDL_max(TTF_FontAscent(font), max_y);
    image.advance = advance;
    return image;
}
