/* Small charts: a workout's steps, and rows of values. */
#pragma once

#include "client/ride/player.h"
#include "client/ui/theme.h"

/* Zone 1 to POWER_ZONE_COUNT. */
Ink chart_zone_ink(int zone);
/* `now_s` is negative for a workout that is not being ridden. */
void chart_workout(Overlay *overlay, Box box, const Player *player, double now_s);

typedef struct {
    const double *values;
    int count;
    double low, high; /* at the bottom of the box, and at its top */
    Ink ink;
} Series;

/* From the least value to the most, or from 0 if `from_zero`. They are at least `span` apart. */
Series chart_series(const double *values, int count, bool from_zero, double span, Ink ink);
void chart_area(Overlay *overlay, Box box, Series series);
/* It breaks where a value is 0. */
void chart_line(Overlay *overlay, Box box, Series series);
void chart_bars(Overlay *overlay, Box box, Series series);
