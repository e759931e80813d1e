/* The two kinds of light. */
#include "client/world/light.h"

#include "client/world/palette.h"

Light light_outdoors(void)
{
    return (Light){
        .to_sun = glms_vec3_normalize(vec(0.62, -0.5, 0.58)),
        .sun = vec(0.96, 0.83, 0.6),
        .from_sky = vec(0.47, 0.53, 0.64),
        .from_ground = vec(0.31, 0.3, 0.27),
        .zenith = colour_levels(0x4A90DC),
        .horizon = colour_levels(0xE2EAEA),
        .haze = colour_levels(0xC2D7EB),
        .visibility_m = 3600,
    };
}

Light light_indoors(void)
{
    vec3s gloom = colour_levels(0x39435C);
    return (Light){
        .to_sun = glms_vec3_normalize(vec(0.12, -0.2, 1)),
        .sun = vec(0.46, 0.43, 0.38),
        .from_sky = vec(0.66, 0.67, 0.72),
        .from_ground = vec(0.7, 0.66, 0.62),
        .zenith = gloom,
        .horizon = gloom,
        .haze = gloom,
        .visibility_m = 600,
    };
}
