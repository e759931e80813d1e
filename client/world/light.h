/* How the world is lit. Colours are linear, but for the sky's, which are as they are shown. */
#pragma once

#include "client/world/space.h"

typedef struct {
    vec3s to_sun; /* a unit vector */
    vec3s sun, from_sky, from_ground;
    vec3s zenith, horizon, haze;
    float visibility_m; /* the range at which haze has hidden 63% of a colour */
} Light;

Light light_outdoors(void);
Light light_indoors(void);
