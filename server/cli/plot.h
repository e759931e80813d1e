/* A picture of a race, as SVG: each rider's speed and energy along the way, and their drinks. */
#pragma once

#include "server/race/race.h"

#include <stdio.h>

enum { PLOT_RIDERS_MAX = 5 };

typedef struct Plot Plot;

/* Follows the first PLOT_RIDERS_MAX of `results`, which must outlive it. */
Plot *plot_create(const Result *results, int count);
void plot_destroy(Plot *plot);
/* Call after each step of the race. */
void plot_watch(Plot *plot, const Race *race);
void plot_write(const Plot *plot, const char *title, FILE *out);
