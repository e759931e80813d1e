/* FriBidi gives each character its direction. The line is then cut into runs of one direction,
 * script and face, and HarfBuzz shapes each. Glyphs land on whole pixels, to stay sharp. */
#include "client/render/shaper.h"

#include "common/base/memory.h"
#include "common/base/random.h"
#include "common/base/text.h"

#include <fribidi.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { CACHE_SETS = 256, CACHE_WAYS = 4, ELLIPSIS = 0x2026 };

typedef struct {
    uint64_t hash, last_use;
    Lettering lettering;
    TextSpan span;
    char *text; /* the copy that `span` points to; NULL while the entry is free */
    ShapedLine line;
} CachedLine;

struct Shaper {
    Fonts *fonts;
    hb_buffer_t *buffer;
    uint64_t uses;
    CachedLine cache[CACHE_SETS][CACHE_WAYS];
};

typedef struct {
    size_t offset; /* in bytes */
    hb_script_t script;
    int face;
} CharacterInfo;

/* A paragraph while one of its lines is being shaped. Each array has an item for each character. */
typedef struct {
    uint32_t *code_points;
    CharacterInfo *characters;
    FriBidiLevel *levels; /* odd is right to left */
    FriBidiStrIndex *visual_order;
    int count;
    int first, end; /* the line's characters */
    size_t glyph_capacity;
} Paragraph;

Shaper *shaper_create(Fonts *fonts)
{
    Shaper *shaper = memory_zeroed(1, sizeof *shaper);
    shaper->fonts = fonts;
    shaper->buffer = hb_buffer_create();
    return shaper;
}

static void forget(CachedLine *entry)
{
    free(entry->text);
    free(entry->line.glyphs);
    free(entry->line.clusters);
}

void shaper_destroy(Shaper *shaper)
{
    if (!shaper)
        return;
    for (int set = 0; set < CACHE_SETS; set++)
        for (int way = 0; way < CACHE_WAYS; way++)
            forget(&shaper->cache[set][way]);
    hb_buffer_destroy(shaper->buffer);
    free(shaper);
}

/* Blanks, digits, punctuation and accents count as the script that they follow. */
static void add_character(Paragraph *text, uint32_t code_point, size_t offset)
{
    hb_script_t script = hb_unicode_script(hb_unicode_funcs_get_default(), code_point);
    if ((script == HB_SCRIPT_COMMON || script == HB_SCRIPT_INHERITED) && text->count > 0)
        script = text->characters[text->count - 1].script;
    text->code_points[text->count] = code_point;
    text->characters[text->count++] = (CharacterInfo){offset, script};
}

static Paragraph decode(TextSpan span)
{
    size_t size = span.ellipsis ? span.end : strlen(span.paragraph);
    Paragraph text = {memory_zeroed(size + 1, sizeof *text.code_points),
                      memory_zeroed(size + 1, sizeof *text.characters),
                      memory_zeroed(size + 1, sizeof *text.levels),
                      memory_zeroed(size + 1, sizeof *text.visual_order)};
    for (const char *cursor = span.paragraph; cursor < span.paragraph + size;) {
        size_t offset = cursor - span.paragraph;
        add_character(&text, text_next(&cursor), offset);
        text.first += offset < span.start;
        text.end += offset < span.end;
    }
    if (span.ellipsis) {
        add_character(&text, ELLIPSIS, span.end);
        text.end++;
    }
    return text;
}

/* Fills in the levels and the line's visual order. True if the paragraph runs right to left. */
static bool find_directions(Paragraph *text)
{
    FriBidiCharType *types = memory_zeroed(text->count + 1, sizeof *types);
    FriBidiBracketType *brackets = memory_zeroed(text->count + 1, sizeof *brackets);
    FriBidiParType direction = FRIBIDI_PAR_WLTR;
    int first = text->first;
    for (int i = first; i < text->end; i++)
        text->visual_order[i] = i;
    fribidi_get_bidi_types(text->code_points, text->count, types);
    fribidi_get_bracket_types(text->code_points, text->count, types, brackets);
    bool is_ordered = fribidi_get_par_embedding_levels_ex(types, brackets, text->count, &direction,
                                                          text->levels) &&
                      fribidi_reorder_line(0, types + first, text->end - first, 0, direction,
                                           text->levels + first, NULL, text->visual_order + first);
    free(types);
    free(brackets);
    return is_ordered && FRIBIDI_IS_RTL(direction);
}

/* An accent, a vowel sign or a joiner, which must share the face of the letter before it. */
static bool is_attached(uint32_t code_point)
{
    hb_unicode_general_category_t category =
        hb_unicode_general_category(hb_unicode_funcs_get_default(), code_point);
    return category == HB_UNICODE_GENERAL_CATEGORY_NON_SPACING_MARK ||
           category == HB_UNICODE_GENERAL_CATEGORY_SPACING_MARK ||
           category == HB_UNICODE_GENERAL_CATEGORY_ENCLOSING_MARK ||
           category == HB_UNICODE_GENERAL_CATEGORY_FORMAT;
}

/* Letters of two faces do not join. So a word that the main face lacks takes one face for all its
 * letters, and only if there is none does each letter take its own. */
static void choose_faces(Fonts *fonts, FontWeight weight, Paragraph *text)
{
    const uint32_t *points = text->code_points;
    int main_face = fonts_main_face(fonts, weight);
    for (int at = text->first; at < text->end;) {
        int own_face = fonts_find_face(fonts, weight, points + at, 1), letter_end = at + 1;
        while (letter_end < text->end && is_attached(points[letter_end]))
            letter_end++;
        int end = letter_end;
        while (own_face != main_face && end < text->end &&
               (is_attached(points[end]) ||
                (text->characters[end].script == text->characters[at].script &&
                 fonts_find_face(fonts, weight, points + end, 1) != main_face)))
            end++;
        int face = fonts_find_face(fonts, weight, points + at, end - at);
        if (face == FACE_NONE) {
            end = letter_end;
            face = fonts_find_face(fonts, weight, points + at, end - at);
        }
        if (face == FACE_NONE)
            face = own_face == FACE_NONE ? main_face : own_face;
        while (at < end)
            text->characters[at++].face = face;
    }
}

static int whole_px(hb_position_t position)
{
    return (int)lround(position / 64.0);
}

static int digit_cell_px(hb_font_t *font)
{
    hb_codepoint_t eight = 0;
    hb_font_get_nominal_glyph(font, '8', &eight);
    return whole_px(hb_font_get_glyph_h_advance(font, eight));
}

/* Adds the characters from `first` to before `end` at the line's right. Until gather_clusters, each
 * cluster lies at the index of its first character. */
static void shape_run(Shaper *shaper, Lettering lettering, Paragraph *text, int first, int end,
                      ShapedLine *line)
{
    /* Inter would turn "3x10" and "->" into signs, and kerning is uneven on whole pixels. */
    static const hb_feature_t as_typed[] = {
        {HB_TAG('c', 'a', 'l', 't'), 0, HB_FEATURE_GLOBAL_START, HB_FEATURE_GLOBAL_END},
        {HB_TAG('l', 'i', 'g', 'a'), 0, HB_FEATURE_GLOBAL_START, HB_FEATURE_GLOBAL_END},
        {HB_TAG('k', 'e', 'r', 'n'), 0, HB_FEATURE_GLOBAL_START, HB_FEATURE_GLOBAL_END},
    };
    int face = text->characters[first].face;
    bool right_to_left = FRIBIDI_LEVEL_IS_RTL(text->levels[first]);
    bool is_main = face == fonts_main_face(shaper->fonts, lettering.weight);
    hb_font_t *font = fonts_for_shaping(shaper->fonts, face, lettering.size_px);
    hb_buffer_t *buffer = shaper->buffer;
    hb_buffer_clear_contents(buffer);
    hb_buffer_set_flags(buffer, HB_BUFFER_FLAG_REMOVE_DEFAULT_IGNORABLES);
    hb_buffer_set_direction(buffer, right_to_left ? HB_DIRECTION_RTL : HB_DIRECTION_LTR);
    hb_buffer_set_script(buffer, text->characters[first].script);
    hb_buffer_add_codepoints(buffer, text->code_points, text->count, first, end - first);
    hb_shape(font, buffer, as_typed, is_main ? COUNT_OF(as_typed) : 0);

    unsigned count;
    const hb_glyph_info_t *glyphs = hb_buffer_get_glyph_infos(buffer, &count);
    const hb_glyph_position_t *positions = hb_buffer_get_glyph_positions(buffer, NULL);
    line->glyphs = memory_reserve(line->glyphs, &text->glyph_capacity,
                                  line->glyph_count + count + 1, sizeof *line->glyphs);
    for (unsigned i = 0; i < count; i++) {
        uint32_t index = glyphs[i].cluster, code_point = text->code_points[index];
        int advance_px = whole_px(positions[i].x_advance);
        bool in_cell =
            lettering.tabular && advance_px > 0 && code_point >= '0' && code_point <= '9';
        int cell_px = in_cell ? digit_cell_px(font) : advance_px;
        line->glyphs[line->glyph_count++] = (PlacedGlyph){
            {face, glyphs[i].codepoint},
            line->width_px + whole_px(positions[i].x_offset) + (cell_px - advance_px) / 2,
            -whole_px(positions[i].y_offset),
        };
        Cluster *cluster = &line->clusters[index];
        if (i == 0 || index != glyphs[i - 1].cluster)
            *cluster = (Cluster){.start = text->characters[index].offset,
                                 .end = SIZE_MAX,
                                 .left_px = line->width_px,
                                 .right_to_left = right_to_left};
        cluster->width_px += cell_px;
        line->width_px += cell_px;
    }
}

static void gather_clusters(ShapedLine *line, const Paragraph *text, TextSpan span)
{
    for (int i = text->first; i < text->end; i++)
        if (line->clusters[i].end)
            line->clusters[line->cluster_count++] = line->clusters[i];
    for (int i = 0; i < line->cluster_count; i++)
        line->clusters[i].end =
            i + 1 < line->cluster_count ? line->clusters[i + 1].start : span.end;
}

static bool share_a_run(const Paragraph *text, int a, int b)
{
    return text->levels[a] == text->levels[b] &&
           text->characters[a].script == text->characters[b].script &&
           text->characters[a].face == text->characters[b].face;
}

static ShapedLine shape(Shaper *shaper, Lettering lettering, TextSpan span)
{
    Paragraph text = decode(span);
    ShapedLine line = {.clusters = memory_zeroed(text.count + 1, sizeof(Cluster)),
                       .right_to_left = find_directions(&text)};
    choose_faces(shaper->fonts, lettering.weight, &text);
    for (int place = text.first; place < text.end;) {
        int first = text.visual_order[place], end = first + 1;
        while (first > text.first && share_a_run(&text, first - 1, first))
            first--;
        while (end < text.end && share_a_run(&text, first, end))
            end++;
        shape_run(shaper, lettering, &text, first, end, &line);
        place += end - first;
    }
    gather_clusters(&line, &text, span);
    free(text.code_points);
    free(text.characters);
    free(text.levels);
    free(text.visual_order);
    return line;
}

static bool holds(const CachedLine *entry, Lettering lettering, TextSpan span)
{
    return entry->text && entry->lettering.weight == lettering.weight &&
           entry->lettering.size_px == lettering.size_px &&
           entry->lettering.tabular == lettering.tabular && entry->span.start == span.start &&
           entry->span.end == span.end && entry->span.ellipsis == span.ellipsis &&
           strcmp(entry->text, span.paragraph) == 0;
}

const ShapedLine *shaper_shape(Shaper *shaper, Lettering lettering, TextSpan span)
{
    uint64_t hash = random_mix(random_hash(span.paragraph) + (span.start << 20) + (span.end << 10) +
                               lettering.size_px);
    CachedLine *set = shaper->cache[hash % CACHE_SETS], *oldest = set;
    for (CachedLine *entry = set; entry < set + CACHE_WAYS; entry++) {
        if (entry->hash == hash && holds(entry, lettering, span)) {
            entry->last_use = ++shaper->uses;
            return &entry->line;
        }
        if (entry->last_use < oldest->last_use)
            oldest = entry;
    }
    forget(oldest);
    char *text = memory_copy_text(span.paragraph);
    span.paragraph = text;
    *oldest =
        (CachedLine){hash, ++shaper->uses, lettering, span, text, shape(shaper, lettering, span)};
    return &oldest->line;
}

size_t shaped_line_fit(const ShapedLine *line, float limit_px)
{
    int width_px = 0;
    for (int i = 0; i < line->cluster_count; i++) {
        width_px += line->clusters[i].width_px;
        if (width_px > limit_px || i == line->cluster_count - 1)
            return width_px > limit_px ? line->clusters[i].start : line->clusters[i].end;
    }
    return 0;
}

/* It follows the character before it, which is the one just typed. */
int shaped_line_caret_px(const ShapedLine *line, size_t offset)
{
    for (int i = 0; i < line->cluster_count; i++) {
        const Cluster *cluster = &line->clusters[i];
        if (offset > cluster->end)
            continue;
        int passed_px = offset <= cluster->start
                            ? 0
                            : (int)(cluster->width_px * (offset - cluster->start) /
                                    (cluster->end - cluster->start));
        return cluster->left_px +
               (cluster->right_to_left ? cluster->width_px - passed_px : passed_px);
    }
    return 0;
}
