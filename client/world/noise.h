/* Randomness that depends only on a seed and a position, so that any part of the world can be
 * built alone, in any order, and always comes out the same. */
#pragma once

#include "common/base/random.h"

/* The random numbers that belong to one cell of a grid. */
Random noise_cell(uint64_t seed, int64_t column, int64_t row);
/* Smooth, within 0 to 1, with features about a wavelength apart. */
double noise_at(uint64_t seed, double x_m, double y_m, double wavelength_m);
