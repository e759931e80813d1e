/* fontconfig's ranking. */
#include "client/platform/display.h"

#include "common/base/memory.h"

#include <fontconfig/fontconfig.h>
#include <stdlib.h>

struct SystemFonts {
    FcConfig *config;
    FcFontSet *ranked; /* NULL if there are none */
};

SystemFonts *system_fonts_rank(bool bold)
{
    SystemFonts *fonts = memory_zeroed(1, sizeof *fonts);
    fonts->config = FcInitLoadConfigAndFonts();
    FcPattern *pattern =
        FcNameParse((const FcChar8 *)(bold ? "Inter,sans-serif:bold" : "Inter,sans-serif:medium"));
    FcConfigSubstitute(fonts->config, pattern, FcMatchPattern);
    FcDefaultSubstitute(pattern);
    fonts->ranked = FcFontSort(fonts->config, pattern, FcTrue, NULL, &(FcResult){0});
    FcPatternDestroy(pattern);
    return fonts;
}

void system_fonts_destroy(SystemFonts *fonts)
{
    if (fonts && fonts->ranked)
        FcFontSetDestroy(fonts->ranked);
    if (fonts && fonts->config)
        FcConfigDestroy(fonts->config);
    free(fonts);
}

int system_fonts_count(const SystemFonts *fonts)
{
    return fonts->ranked ? fonts->ranked->nfont : 0;
}

bool system_font_has(const SystemFonts *fonts, int rank, uint32_t code_point)
{
    FcCharSet *characters;
    return FcPatternGetCharSet(fonts->ranked->fonts[rank], FC_CHARSET, 0, &characters) ==
               FcResultMatch &&
           FcCharSetHasChar(characters, code_point);
}

const char *system_font_path(const SystemFonts *fonts, int rank, int *face_index)
{
    const FcPattern *font = fonts->ranked->fonts[rank];
    FcChar8 *path = NULL;
    FcBool has_outlines = FcFalse;
    *face_index = 0;
    FcPatternGetBool(font, FC_OUTLINE, 0, &has_outlines);
    FcPatternGetInteger(font, FC_INDEX, 0, face_index);
    FcPatternGetString(font, FC_FILE, 0, &path);
    return has_outlines ? (const char *)path : NULL;
}
