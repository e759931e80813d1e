#include "common/event/look.h"

#include <stddef.h>

const char *const BUILD_NAMES[BUILD_COUNT + 1] = {"slim", "strong", "ponytail", NULL};
const char *const WHEELS_NAMES[WHEELS_COUNT + 1] = {"road", "aero", "disc", NULL};
const char *const DYE_NAMES[DYE_COUNT + 1] = {"automatic", "orange", "red",   "pink",  "violet",
                                              "navy",      "blue",   "teal",  "green", "yellow",
                                              "white",     "grey",   "black", NULL};

uint32_t look_pack(Look look)
{
    return look.figure | look.bike << 4 | look.jersey << 8 | look.helmet << 12 | look.frame << 16;
}

static int member(uint32_t code, int index, int count)
{
    int value = (int)(code >> 4 * index & 15);
    return value < count ? value : 0;
}

Look look_unpack(uint32_t code)
{
    return (Look){member(code, 0, BUILD_COUNT), member(code, 1, WHEELS_COUNT),
                  member(code, 2, DYE_COUNT), member(code, 3, DYE_COUNT),
                  member(code, 4, DYE_COUNT)};
}
