/* Turns shapes and text into quads. Boxes and glyphs snap to whole pixels to stay sharp. */
#include "client/render/overlay.h"

#include "common/base/maths.h"
#include "common/base/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LINE_SPACING 1.35F
#define FAR_PX 16384.0F /* a half size that puts an edge out of sight */

enum { TEXT_SIZE_MAX_PX = 500 };

Overlay *overlay_create(Error *err)
{
    Fonts *fonts = fonts_create(err);
    if (!fonts)
        return NULL;
    Overlay *overlay = memory_zeroed(1, sizeof *overlay);
    overlay->fonts = fonts;
    overlay->shaper = shaper_create(fonts);
    overlay->atlas = glyph_atlas_create(fonts);
    return overlay;
}

void overlay_destroy(Overlay *overlay)
{
    if (!overlay)
        return;
    glyph_atlas_destroy(overlay->atlas);
    shaper_destroy(overlay->shaper);
    fonts_destroy(overlay->fonts);
    free(overlay->vertices);
    free(overlay);
}

void overlay_begin(Overlay *overlay, int width_px, int height_px)
{
    overlay->width_px = width_px > 0 ? width_px : 1;
    overlay->height_px = height_px > 0 ? height_px : 1;
    Point least = height_px > width_px ? (Point){OVERLAY_UPRIGHT_WIDTH, OVERLAY_UPRIGHT_HEIGHT}
                                       : (Point){OVERLAY_WIDTH, OVERLAY_HEIGHT};
    overlay->scale = fminf((float)overlay->width_px / least.x, (float)overlay->height_px / least.y);
    overlay->least_text_size = 0;
    overlay->width = overlay->width_px / overlay->scale;
    overlay->height = overlay->height_px / overlay->scale;
    overlay->vertex_count = 0;
    glyph_atlas_begin(overlay->atlas);
}

/* A slanting line cannot be cut by moving its corners, so it goes as soon as it touches an edge. */
void overlay_trim(Overlay *overlay, size_t first_vertex, Box box)
{
    float top_px = roundf(box.y * overlay->scale),
          bottom_px = roundf((box.y + box.height) * overlay->scale);
    size_t kept = first_vertex;
    for (size_t first = first_vertex; first < overlay->vertex_count; first += 6) {
        OverlayVertex *quad = &overlay->vertices[first];
        bool is_level = quad[0].y == quad[1].y && quad[0].y < quad[2].y, is_cut = false;
        for (int i = 0; i < 6; i++) {
            float y = clamp(quad[i].y, top_px, bottom_px);
            is_cut |= y != quad[i].y;
            quad[i].frame[1] += y - quad[i].y;
            quad[i].y = y;
        }
        if (is_cut && (!is_level || quad[0].y == quad[2].y))
            continue;
        memmove(&overlay->vertices[kept], quad, 6 * sizeof *quad);
        kept += 6;
    }
    overlay->vertex_count = kept;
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

static int size_px_of(const Overlay *overlay, const TextStyle *type)
{
    float size = fmaxf(type->size, overlay->least_text_size);
    return clamp_int((int)lroundf(size * overlay->scale), 1, TEXT_SIZE_MAX_PX);
}

static const ShapedLine *shape(Overlay *overlay, const TextStyle *type, TextSpan span)
{
    return shaper_shape(overlay->shaper,
                        (Lettering){type->weight, size_px_of(overlay, type), type->tabular}, span);
}

static TextSpan all_of(const char *text)
{
    return (TextSpan){text, .end = strlen(text)};
}

/* Leaves out what lies to either side of `left_px` and `right_px`. */
static void add_glyphs(Overlay *overlay, const TextStyle *type, const ShapedLine *line,
                       Point pen_px, float left_px, float right_px)
{
    int size_px = size_px_of(overlay, type);
    for (int i = 0; i < line->glyph_count; i++) {
        const PlacedGlyph *placed = &line->glyphs[i];
        Glyph glyph = glyph_atlas_find(overlay->atlas, placed->id, size_px);
        Point origin = {pen_px.x + placed->x_px + glyph.left, pen_px.y + placed->y_px + glyph.top};
        float from = greater(0, left_px - origin.x), to = lesser(glyph.width, right_px - origin.x);
        if (to <= from)
            continue;
        OverlayVertex corners[4];
        for (int corner = 0; corner < 4; corner++) {
            float x = corner & 1 ? to : from, y = corner & 2 ? glyph.height : 0;
            corners[corner] = (OverlayVertex){
                .x = origin.x + x,
                .y = origin.y + y,
                .frame = {glyph.x + x, glyph.y + y},
                .radius = -1,
            };
        }
        add_quad(overlay, corners, type->ink, type->ink);
    }
}

static float draw_line(Overlay *overlay, Point at, const TextStyle *type, const ShapedLine *line)
{
    float before = type->align == ALIGN_RIGHT ? 1 : type->align == ALIGN_CENTRE ? 0.5F : 0;
    Point pen_px = {roundf(at.x * overlay->scale - before * line->width_px),
                    roundf(at.y * overlay->scale)};
    add_glyphs(overlay, type, line, pen_px, -INFINITY, INFINITY);
    return line->width_px / overlay->scale;
}

/* Ends the span in an ellipsis if it is wider than type->max_width. */
static const ShapedLine *shape_to_fit(Overlay *overlay, const TextStyle *type, TextSpan span)
{
    float limit_px = type->max_width != 0 ? type->max_width * overlay->scale : INFINITY;
    const ShapedLine *line = shape(overlay, type, span);
    if (line->width_px <= limit_px)
        return line;
    span.end = line->cluster_count > 0 ? shaped_line_fit(line, limit_px) : span.start;
    span.ellipsis = true;
    /* A letter can grow by becoming the last of its word, so each cut is measured again. */
    while ((line = shape(overlay, type, span))->width_px > limit_px && line->cluster_count > 1)
        span.end = line->clusters[line->cluster_count - 2].start;
    return line;
}

float overlay_text_width(Overlay *overlay, TextStyle type, const char *text)
{
    return shape(overlay, &type, all_of(text))->width_px / overlay->scale;
}

float overlay_text(Overlay *overlay, Point at, TextStyle type, const char *text)
{
    return draw_line(overlay, at, &type, shape_to_fit(overlay, &type, all_of(text)));
}

Caret overlay_text_caret(Overlay *overlay, TextStyle type, const char *text, size_t offset)
{
    const ShapedLine *line = shape(overlay, &type, all_of(text));
    return (Caret){shaped_line_caret_px(line, offset) / overlay->scale, line->right_to_left};
}

void overlay_text_scrolled(Overlay *overlay, Point at, TextStyle type, const char *text,
                           float scroll)
{
    const float overhang = 2; /* of a letter's ink beyond its place */
    float scale = overlay->scale;
    add_glyphs(overlay, &type, shape(overlay, &type, all_of(text)),
               (Point){roundf((at.x - scroll) * scale), roundf(at.y * scale)},
               roundf((at.x - overhang) * scale),
               roundf((at.x + type.max_width + overhang) * scale));
}

int overlay_paragraph(Overlay *overlay, Point at, TextStyle type, int max_lines, const char *text)
{
    float limit_px = type.max_width * overlay->scale;
    TextSpan rest = all_of(text);
    for (int count = 1;; count++, at.y += type.size * LINE_SPACING) {
        const ShapedLine *line = shape(overlay, &type, rest);
        if (line->width_px <= limit_px || line->cluster_count == 0 || count >= max_lines) {
            draw_line(overlay, at, &type, shape_to_fit(overlay, &type, rest));
            return count;
        }
        TextSpan span = {text, rest.start, shaped_line_fit(line, limit_px)};
        const char *blank = memrchr(text + span.start, ' ', span.end - span.start + 1);
        if (blank)
            span.end = blank - text;
        rest.start = span.end + (blank != NULL);
        draw_line(overlay, at, &type, shape(overlay, &type, span));
    }
}

int overlay_paragraph_lines(Overlay *overlay, TextStyle type, int max_lines, const char *text)
{
    size_t vertex_count = overlay->vertex_count;
    int lines = overlay_paragraph(overlay, (Point){0}, type, max_lines, text);
    overlay->vertex_count = vertex_count;
    return lines;
}
