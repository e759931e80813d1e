/* A point on the way at which every rider's time is taken. */
#pragma once

#include <stdbool.h>

enum { SPLITS_MAX = 64, SPLIT_NAME_SIZE = 32 };

typedef struct {
    char name[SPLIT_NAME_SIZE]; /* "Lap 2", "Sprint 1", "Summit 1", "10 km" */
    double distance_m;          /* from the start line over all laps */
    bool prime;
} Split;
