/* The two kinds of light. */
#include "client/world/light.h"

#include "client/world/palette.h"

Light light_outdoors(void)
{
    return (Light){
        .to_sun = glms_vec3_normalize(vec(0.5, -0.6, 0.62)),
        .sun = vec(0.98, 0.84, 0.6),
        .from_sky = vec(0.42, 0.49, 0.64),
        .from_ground = vec(0.27, 0.26, 0.24),
        .zenith = colour_levels(0x4A90DC),
        .horizon = colour_levels(0xE2EAEA),
        .haze = colour_levels(0xC2D7EB),
        .visibility_m = 4200,
    };
}

Light light_indoors(void)
{
    vec3s gloom = colour_levels(0x39435C);
    return (Light){
        .to_sun = glms_vec3_normalize(vec(0.12, -0.2, 1)),
        .sun = vec(0.5, 0.46, 0.4),
        .from_sky = vec(0.62, 0.63, 0.68),
        .from_ground = vec(0.56, 0.5, 0.45),
        .zenith = gloom,
        .horizon = gloom,
        .haze = gloom,
        .visibility_m = 600,
    };
}
