/* How a rider has chosen to look. It changes nobody's speed. */
#pragma once

#include <stdint.h>

/* The values of all three are on the wire and stored. */
typedef enum { BUILD_SLIM, BUILD_STRONG, BUILD_PONYTAIL, BUILD_COUNT } Build;
typedef enum { WHEELS_ROAD, WHEELS_AERO, WHEELS_DISC, WHEELS_COUNT } Wheels;
enum { DYE_AUTOMATIC, DYE_COUNT = 13 };

typedef struct {
    int figure, bike; /* a Build and a Wheels */
    int jersey, helmet, frame;
} Look;

/* By value, and then NULL. */
extern const char *const BUILD_NAMES[], *const WHEELS_NAMES[], *const DYE_NAMES[];

/* Four bits for each member, the first lowest. What a later version added reads as 0. */
uint32_t look_pack(Look look);
Look look_unpack(uint32_t code);
