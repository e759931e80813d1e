/* How the world is lit. Colours are linear, but for the sky's, which are as they are shown. */
#pragma once

#include "client/world/space.h"
#include "common/event/rules.h"

typedef struct {
    vec3s to_sun; /* a unit vector */
    vec3s sun, from_sky, from_ground;
    vec3s zenith, horizon, haze;
    float visibility_m; /* the range at which haze has hidden 63% of a colour */
    float sunshine;     /* 1 under a clear sky */
    float cloud_relief; /* how clearly single clouds show, from 0 to 1 */
} Light;

/* The sun moves on as the race does. */
Light light_outdoors(const Weather *weather, double race_time_s);
Light light_indoors(void);
/* The air's velocity. */
vec3s weather_wind(const Weather *weather);
