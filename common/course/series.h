/* Values at even steps along a road. */
#pragma once

#include <stdbool.h>

typedef struct {
    int count; /* at least 2; on a loop the last value repeats the first */
    double spacing_m;
    bool loop;
} Grid;

typedef enum {
    ENDS_PINNED,   /* an open road keeps its first and last value, and its slope there */
    ENDS_MIRRORED, /* for rates, whose ends deserve no more trust than the rest */
} SeriesEnds;

/* A bell-shaped mean, in place, in a time that does not depend on `spread_m` (its standard
 * deviation). */
void series_smooth(double *values, Grid grid, double spread_m, SeriesEnds ends);
/* The change per metre around a value. */
double series_slope(const double *values, Grid grid, int index);
