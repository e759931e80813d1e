/* The slow tiring of Ding et al. 2020: energy from 1 to 0, which work drains and rest restores. */
#pragma once

typedef struct {
    double level;
} Energy;

#define ENERGY_FULL ((Energy){.level = 1})
