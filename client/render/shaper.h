/* Turns text into placed glyphs, as its script demands: Arabic letters join, Indic vowels change
 * places, and right-to-left words run from the right. A paragraph takes its direction from its
 * first letter. Results are cached, so asking again in every frame is cheap. */
#pragma once

#include "client/render/font.h"

#include <stddef.h>

typedef struct Shaper Shaper;

typedef struct {
    FontWeight weight;
    int size_px;
    bool tabular; /* digits in equal cells */
} Lettering;

/* One line of a paragraph. The words around it still decide which way it runs. */
typedef struct {
    const char *paragraph;
    size_t start, end; /* in bytes, and between characters */
    bool ellipsis;     /* follows it, in place of the rest */
} TextSpan;

typedef struct {
    GlyphId id;
    int x_px, y_px; /* from the left end of the baseline, to the right and down */
} PlacedGlyph;

/* Characters that are drawn as one, such as a letter with its accents. No line is cut inside it. */
typedef struct {
    size_t start, end; /* in bytes of the paragraph */
    int left_px, width_px;
    bool right_to_left;
} Cluster;

typedef struct {
    PlacedGlyph *glyphs; /* from the left */
    Cluster *clusters;   /* in the order of the text */
    int glyph_count, cluster_count;
    int width_px;
    bool right_to_left; /* the paragraph as a whole */
} ShapedLine;

/* `fonts` must outlive it. */
Shaper *shaper_create(Fonts *fonts);
void shaper_destroy(Shaper *shaper);
/* The result holds until the next call. */
const ShapedLine *shaper_shape(Shaper *shaper, Lettering lettering, TextSpan span);

/* Where the longest beginning of the line ends that is no wider than `limit_px`, in bytes. */
size_t shaped_line_fit(const ShapedLine *line, float limit_px);
/* How far from the left a caret stands that has `offset` bytes before it. */
int shaped_line_caret_px(const ShapedLine *line, size_t offset);
