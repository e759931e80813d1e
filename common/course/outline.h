/* The few corners that describe a track, without its jitter. Private to cleaning. */
#pragma once

#include "common/course/earth.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    MapPoint at;
    double elevation_m; /* NAN where the file has none */
    double along_m;     /* along the outline; never falls */
} Fix;

typedef struct {
    Fix *items;
    size_t count; /* at least 2 */
    bool loop;    /* then the last is at the same place as the first */
} Fixes;

typedef struct {
    MapPoint at;
    size_t fix;
    double along_m;
} Corner;

typedef struct {
    Corner *corners; /* from the first fix to the last; release with free() */
    size_t count;
} Outline;

/* Also steadies the fixes and sets their along_m. */
Outline outline_trace(Fixes *fixes);
