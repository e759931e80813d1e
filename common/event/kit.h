/* How a rider looks. It is for the eye only, and changes no race. */
#pragma once

#include <stdint.h>

enum { KIT_FIGURE_COUNT = 4, KIT_BIKE_COUNT = 4 };

typedef struct {
    int figure;
    int bike;                       /* road, aero, climbing, classic */
    uint32_t jersey, helmet, frame; /* 0xRRGGBB */
} Kit;

/* A kit that looks chosen, for bots and for people who have not chosen one. */
Kit kit_from_seed(uint64_t seed);
