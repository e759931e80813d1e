/* What a frame has asked of the graphics card. */
#pragma once

typedef struct {
    int draw_calls, triangles;
} DrawCost;
