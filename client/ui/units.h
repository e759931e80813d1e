/* Metric or imperial. Everything is stored in metric, and converted only to be shown or typed. */
#pragma once

#include <stdbool.h>

typedef struct {
    const char *name;
    double per_metric; /* how many make a metre, a metre a second, a kilogram or a centimetre */
} Unit;

typedef struct {
    Unit far, near; /* distances */
    double near_below_m;
    Unit speed, rise, mass, stature;
} Units;

const Units *units_of(bool imperial);
