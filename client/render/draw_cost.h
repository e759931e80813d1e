/* What a frame has asked of the graphics card. */
#pragma once

typedef struct {
    int draw_calls, triangles;
    int chunks_awaited; /* that the frame had to build for itself */
} DrawCost;
