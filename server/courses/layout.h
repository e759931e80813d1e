/* A loop drawn as straights, arcs and spirals. Private to the built-in courses. */
#pragma once

#include "common/course/course.h"

enum { PIECES_MAX = 160 };

/* A stretch whose curvature changes evenly: a straight, an arc, or the spiral between them. */
typedef struct {
    double length_m, from_per_m, to_per_m;
} Piece;

typedef struct {
    Piece pieces[PIECES_MAX];
    int count;
} Layout;

void layout_add_spiral(Layout *layout, double length_m, double from_per_m, double to_per_m);
void layout_add_arc(Layout *layout, double length_m, double curvature_per_m);
/* Fills in positions, directions and curvature, and spreads what is left of the gap at the line
 * over the whole lap. */
void layout_trace_loop(const Layout *layout, Course *course);
