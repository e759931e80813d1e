/* It goes by how many frames are slow, so that one hitch or a hidden tab changes nothing. */
#include "client/render/governor.h"

#include "common/base/maths.h"

#include <stdbool.h>

enum {
    SLOW_MS = 38,  /* 30 a second, which is all that a battery saver gives, is not slow */
    QUICK_MS = 20, /* 60 a second has room to spare */
    PATIENCE_MS = 10000,
    SETBACKS_MAX = 6,
    LINES_MIN = 270,
};

static void judge(Governor *governor, int64_t now_ms)
{
    bool is_quick = governor->quick_frames > GOVERNOR_FRAMES * 3 / 4;
    governor->quick_since_ms = !is_quick                  ? 0
                               : governor->quick_since_ms ? governor->quick_since_ms
                                                          : now_ms;
    if (governor->slow_frames > GOVERNOR_FRAMES / 2 && governor->level < GOVERNOR_LEVEL_MAX) {
        governor->level++;
        governor->setbacks += governor->raised_ms && now_ms - governor->raised_ms < PATIENCE_MS &&
                              governor->setbacks < SETBACKS_MAX;
    } else if (is_quick && governor->level > 0 &&
               now_ms - governor->quick_since_ms >= PATIENCE_MS << governor->setbacks) {
        governor->level--;
        governor->raised_ms = now_ms;
        governor->quick_since_ms = 0;
    }
    governor->frames = governor->slow_frames = governor->quick_frames = 0;
}

void governor_take_frame(Governor *governor, int64_t now_ms)
{
    int64_t taken_ms = now_ms - governor->frame_ms;
    governor->frame_ms = now_ms;
    governor->slow_frames += taken_ms > SLOW_MS;
    governor->quick_frames += taken_ms < QUICK_MS;
    if (++governor->frames == GOVERNOR_FRAMES)
        judge(governor, now_ms);
}

int governor_lines(const Governor *governor, int lines)
{
    int fewest = clamp_int(lines, 1, LINES_MIN);
    for (int level = 2; level <= governor->level; level++)
        lines = lines * 3 / 4;
    return lines > fewest ? lines : fewest;
}
