/* Holds the frame rate by drawing the road more coarsely while frames are slow. It reads no clock.
 * All zero draws at its best. */
#pragma once

#include <stdint.h>

enum { GOVERNOR_FRAMES = 20, GOVERNOR_LEVEL_MAX = 5 };

typedef struct {
    int level; /* 1 drops multisampling, and each further one a quarter of the lines */
    int frames, slow_frames, quick_frames;
    int64_t frame_ms;       /* when the last one began */
    int64_t quick_since_ms; /* 0 unless they have all been quick */
    int64_t raised_ms;
    int setbacks; /* how often a finer picture has proved too slow */
} Governor;

/* As each frame begins. */
void governor_take_frame(Governor *governor, int64_t now_ms);
/* Of those that the best picture has. */
int governor_lines(const Governor *governor, int lines);
