/* Turns shapes and text into quads. Boxes and glyphs snap to whole pixels to stay sharp. */
#include "client/render/overlay.h"

#include "common/base/memory.h"
#include "common/base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LINE_SPACING 1.35F
#define FAR_PX 16384.0F /* a half size that puts an edge out of sight */

enum { ELLIPSIS = 0x2026 };

Overlay *overlay_create(Error *err)
{
    GlyphAtlas *atlas = glyph_atlas_create(err);
    if (!atlas)
        return NULL;
    Overlay *overlay = memory_zeroed(1, sizeof *overlay);
    overlay->atlas = atlas;
    return overlay;
}

void overlay_destroy(Overlay *overlay)
{
    if (!overlay)
        return;
    glyph_atlas_destroy(overlay->atlas);
    free(overlay->vertices);
    free(overlay);
}

void overlay_begin(Overlay *overlay, int width_px, int height_px)
{
    overlay->width_px = width_px > 0 ? width_px : 1;
    overlay->height_px = height_px > 0 ? height_px : 1;
    overlay->scale =
        fminf((float)overlay->width_px / OVERLAY_WIDTH, (float)overlay->height_px / OVERLAY_HEIGHT);
    overlay->width = overlay->width_px / overlay->scale;
    overlay->height = overlay->height_px / overlay->scale;
    overlay->vertex_count = 0;
    glyph_atlas_begin(overlay->atlas);
}

/* Corners run top left, top right, bottom left, bottom right. */
static void add_quad(Overlay *overlay, const OverlayVertex corners[4], Ink top, Ink bottom)
{
    static const int order[] = {0, 1, 2, 2, 1, 3};
    overlay->vertices = memory_reserve(overlay->vertices, &overlay->vertex_capacity,
                                       overlay->vertex_count + 6, sizeof *overlay->vertices);
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        OverlayVertex vertex = corners[order[i]];
        Ink ink = order[i] < 2 ? top : bottom;
        for (int channel = 0; channel < 4; channel++)
            vertex.ink[channel] = (uint8_t)(ink >> (24 - 8 * channel));
        overlay->vertices[overlay->vertex_count++] = vertex;
    }
}

/* All in pixels. `along` is the unit vector of the box's own x axis. */
static void add_shape(Overlay *overlay, Point centre, Point half, Point along, float radius,
                      float stroke, Ink top, Ink bottom)
{
    OverlayVertex corners[4];
    for (int i = 0; i < 4; i++) {
        /* One pixel more leaves room for the soft edge. */
        float x = (half.x + 1) * (i & 1 ? 1 : -1), y = (half.y + 1) * (i & 2 ? 1 : -1);
        corners[i] = (OverlayVertex){
            .x = centre.x + x * along.x - y * along.y,
            .y = centre.y + x * along.y + y * along.x,
            .frame = {x, y, half.x, half.y},
            .radius = fminf(radius, fminf(half.x, half.y)),
            .stroke = stroke,
        };
    }
    add_quad(overlay, corners, top, bottom);
}

static void add_box(Overlay *overlay, Box box, float radius, float stroke_px, Ink top, Ink bottom)
{
    float scale = overlay->scale;
    float left = roundf(box.x * scale), right = roundf((box.x + box.width) * scale);
    float upper = roundf(box.y * scale), lower = roundf((box.y + box.height) * scale);
    if (right > left && lower > upper)
        add_shape(overlay, (Point){(left + right) / 2, (upper + lower) / 2},
                  (Point){(right - left) / 2, (lower - upper) / 2}, (Point){1, 0}, radius * scale,
                  stroke_px, top, bottom);
}

void overlay_box(Overlay *overlay, Box box, float radius, Ink ink)
{
    add_box(overlay, box, radius, 0, ink, ink);
}

void overlay_outline(Overlay *overlay, Box box, float radius, float stroke, Ink ink)
{
    add_box(overlay, box, radius, fmaxf(1, roundf(stroke * overlay->scale)), ink, ink);
}

void overlay_gradient(Overlay *overlay, Box box, Ink top, Ink bottom)
{
    add_box(overlay, box, 0, 0, top, bottom);
}

void overlay_circle(Overlay *overlay, Point centre, float radius, float stroke, Ink ink)
{
    float scale = overlay->scale, radius_px = radius * scale;
    add_shape(overlay, (Point){centre.x * scale, centre.y * scale}, (Point){radius_px, radius_px},
              (Point){1, 0}, radius_px, stroke * scale, ink, ink);
}

void overlay_line(Overlay *overlay, Point from, Point to, float thickness, Ink ink)
{
    float scale = overlay->scale, radius_px = thickness * scale / 2;
    float length = hypotf(to.x - from.x, to.y - from.y);
    Point along = {1, 0};
    if (length > 0)
        along = (Point){(to.x - from.x) / length, (to.y - from.y) / length};
    add_shape(overlay, (Point){(from.x + to.x) / 2 * scale, (from.y + to.y) / 2 * scale},
              (Point){length * scale / 2 + radius_px, radius_px}, along, radius_px, 0, ink, ink);
}

void overlay_slope(Overlay *overlay, Point left, Point right, float floor_y, Ink ink)
{
    /* The soft edge is one pixel wide across the slope, which is more than one in height. */
    float across = (right.x - left.x) / hypotf(right.x - left.x, right.y - left.y);
    if (!(across > 0))
        return;
    OverlayVertex corners[4];
    for (int i = 0; i < 4; i++) {
        Point top = i & 1 ? right : left;
        float top_px = top.y * overlay->scale;
        float y = i & 2 ? roundf(floor_y * overlay->scale) : top_px - 1 / across;
        corners[i] = (OverlayVertex){
            .x = top.x * overlay->scale,
            .y = y,
            .frame = {0, (y - top_px) * across - FAR_PX, FAR_PX, FAR_PX},
        };
    }
    add_quad(overlay, corners, ink, ink);
}

static Glyph find_glyph(Overlay *overlay, const Type *type, uint32_t code_point)
{
    int size_px = (int)lroundf(type->size * overlay->scale);
    Glyph glyph = glyph_atlas_find(overlay->atlas, code_point, type->weight, size_px);
    if (type->tabular && code_point >= '0' && code_point <= '9') {
        int cell = glyph_atlas_find(overlay->atlas, '8', type->weight, size_px).advance;
        glyph.left += (cell - glyph.advance) / 2;
        glyph.advance = cell;
    }
    return glyph;
}

static void add_glyph(Overlay *overlay, Glyph glyph, Point pen_px, Ink ink)
{
    OverlayVertex corners[4];
    for (int i = 0; i < 4; i++) {
        float x = i & 1 ? glyph.width : 0, y = i & 2 ? glyph.height : 0;
        corners[i] = (OverlayVertex){
            .x = pen_px.x + glyph.left + x,
            .y = pen_px.y + glyph.top + y,
            .frame = {glyph.x + x, glyph.y + y},
            .radius = -1,
        };
    }
    if (glyph.width > 0)
        add_quad(overlay, corners, ink, ink);
}

typedef struct {
    const char *start, *end;
    float width_px;
} Run;

/* The longest beginning of `text` that is no wider than `limit_px`. */
static Run measure(Overlay *overlay, const Type *type, const char *text, float limit_px)
{
    Run run = {text, text, 0};
    for (uint32_t code_point; (code_point = text_next(&text));) {
        float width_px = run.width_px + find_glyph(overlay, type, code_point).advance;
        if (width_px > limit_px)
            break;
        run.end = text;
        run.width_px = width_px;
    }
    return run;
}

static float draw_run(Overlay *overlay, Point at, const Type *type, Run run, const Glyph *ellipsis)
{
    float width_px = run.width_px + (ellipsis ? ellipsis->advance : 0);
    float before = type->align == ALIGN_RIGHT ? 1 : type->align == ALIGN_CENTRE ? 0.5F : 0;
    Point pen = {roundf(at.x * overlay->scale - before * width_px), roundf(at.y * overlay->scale)};
    for (const char *cursor = run.start; cursor < run.end;) {
        Glyph glyph = find_glyph(overlay, type, text_next(&cursor));
        add_glyph(overlay, glyph, pen, type->ink);
        pen.x += glyph.advance;
    }
    if (ellipsis)
        add_glyph(overlay, *ellipsis, pen, type->ink);
    return width_px / overlay->scale;
}

float overlay_text_width(Overlay *overlay, Type type, const char *text)
{
    return measure(overlay, &type, text, INFINITY).width_px / overlay->scale;
}

float overlay_text(Overlay *overlay, Point at, Type type, const char *text)
{
    float limit_px = type.max_width != 0 ? type.max_width * overlay->scale : INFINITY;
    Run run = measure(overlay, &type, text, limit_px);
    if (!*run.end)
        return draw_run(overlay, at, &type, run, NULL);
    Glyph ellipsis = find_glyph(overlay, &type, ELLIPSIS);
    run = measure(overlay, &type, text, limit_px - ellipsis.advance);
    return draw_run(overlay, at, &type, run, &ellipsis);
}

int overlay_paragraph(Overlay *overlay, Point at, Type type, int max_lines, const char *text)
{
    for (int line = 1;; line++, at.y += type.size * LINE_SPACING) {
        Run run = measure(overlay, &type, text, type.max_width * overlay->scale);
        if (!*run.end || line >= max_lines) {
            overlay_text(overlay, at, type, text);
            return line;
        }
        const char *blank = memrchr(text, ' ', run.end - text + 1);
        for (const char *cursor = blank; blank && cursor < run.end;)
            run.width_px -= find_glyph(overlay, &type, text_next(&cursor)).advance;
        text = blank ? blank + 1 : run.end;
        run.end = blank ? blank : run.end;
        draw_run(overlay, at, &type, run, NULL);
    }
}

int overlay_paragraph_lines(Overlay *overlay, Type type, int max_lines, const char *text)
{
    size_t vertex_count = overlay->vertex_count;
    int lines = overlay_paragraph(overlay, (Point){0}, type, max_lines, text);
    overlay->vertex_count = vertex_count;
    return lines;
}
