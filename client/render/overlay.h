/* The flat layer over the world: shapes and text gathered into one list of triangles, with no
 * OpenGL, which overlay_painter then draws in one call.
 *
 * Positions are in units, from the top left. The canvas is at least OVERLAY_WIDTH by
 * OVERLAY_HEIGHT units, or the UPRIGHT pair in a window that is higher than it is wide, and grows
 * one way to the window's shape. */
#pragma once

#include "client/render/glyph.h"
#include "client/render/shaper.h"

#include <stddef.h>

enum { OVERLAY_WIDTH = 1280, OVERLAY_HEIGHT = 720 };
enum { OVERLAY_UPRIGHT_WIDTH = 688, OVERLAY_UPRIGHT_HEIGHT = 1120 };

typedef uint32_t Ink; /* 0xRRGGBBAA */

typedef struct {
    float x, y;
} Point;

typedef struct {
    float x, y, width, height;
} Box;

typedef enum { ALIGN_LEFT, ALIGN_CENTRE, ALIGN_RIGHT } Align;

typedef struct {
    float size;
    Ink ink;
    FontWeight weight;
    Align align;
    float max_width; /* longer text ends in an ellipsis; 0 sets no limit */
    bool tabular;    /* digits in equal cells, so that a changing number stands still */
} TextStyle;

/* Every shape is a rounded box in its own frame, which the painter turns into coverage. */
typedef struct {
    float x, y;     /* pixels */
    float frame[4]; /* position from the box's centre, then its half size; atlas pixels for text */
    float radius;   /* negative for text */
    float stroke;   /* 0 fills */
    uint8_t ink[4];
} OverlayVertex;

typedef struct {
    Fonts *fonts;
    Shaper *shaper;
    GlyphAtlas *atlas;
    int width_px, height_px;
    float scale;           /* pixels in a unit */
    float width, height;   /* units */
    float least_text_size; /* smaller text is drawn at this size, until the next overlay_begin */
    OverlayVertex *vertices;
    size_t vertex_count, vertex_capacity;
} Overlay;

Overlay *overlay_create(Error *err);
void overlay_destroy(Overlay *overlay);
/* Empties the list. */
void overlay_begin(Overlay *overlay, int width_px, int height_px);

/* Cuts off what lies above and below `box`, of all that was added from `first_vertex` on. */
void overlay_trim(Overlay *overlay, size_t first_vertex, Box box);

void overlay_box(Overlay *overlay, Box box, float radius, Ink ink);
/* The stroke lies inside the box. */
void overlay_outline(Overlay *overlay, Box box, float radius, float stroke, Ink ink);
void overlay_gradient(Overlay *overlay, Box box, Ink top, Ink bottom);
/* A stroke of 0 fills the circle. */
void overlay_circle(Overlay *overlay, Point centre, float radius, float stroke, Ink ink);
void overlay_line(Overlay *overlay, Point from, Point to, float thickness, Ink ink);
/* Fills from the line between two points down to `floor_y`. Neighbours join without a seam. */
void overlay_slope(Overlay *overlay, Point left, Point right, float floor_y, Ink ink);

/* `at` is on the baseline. Returns the width drawn. */
float overlay_text(Overlay *overlay, Point at, TextStyle type, const char *text);
/* Ignores type.max_width. */
float overlay_text_width(Overlay *overlay, TextStyle type, const char *text);

typedef struct {
    float x;            /* from the text's left end */
    bool right_to_left; /* the text as a whole */
} Caret;

/* For a caret with `offset` bytes before it. */
Caret overlay_text_caret(Overlay *overlay, TextStyle type, const char *text, size_t offset);
/* Slides the text `scroll` units to the left, and draws what then lies within type.max_width to the
 * right of `at`. */
void overlay_text_scrolled(Overlay *overlay, Point at, TextStyle type, const char *text,
                           float scroll);
/* Breaks lines to fit type.max_width, between words where it can, and ends the last allowed line
 * in an ellipsis. Returns the number of lines. */
int overlay_paragraph(Overlay *overlay, Point at, TextStyle type, int max_lines, const char *text);
/* The same count, with nothing drawn. */
int overlay_paragraph_lines(Overlay *overlay, TextStyle type, int max_lines, const char *text);

static inline Ink ink_faded(Ink ink, float opacity)
{
    return (ink & 0xFFFFFF00) | (uint8_t)((ink & 0xFF) * opacity);
}

static inline Box box_inset(Box box, float margin)
{
    return (Box){box.x + margin, box.y + margin, box.width - 2 * margin, box.height - 2 * margin};
}

static inline bool box_contains(Box box, Point point)
{
    return point.x >= box.x && point.x < box.x + box.width && point.y >= box.y &&
           point.y < box.y + box.height;
}

static inline bool box_overlaps(Box a, Box b)
{
    return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height &&
           b.y < a.y + a.height;
}
