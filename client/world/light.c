/* A clear day's light, warmed as the sun sinks, and then greyed by the weather. */
#include "client/world/light.h"

#include "client/world/palette.h"

#define NOON_HOUR 13.0
#define DAY_HOURS 17.0
#define NOON_RISE_RAD 0.77

typedef struct {
    float sun, dimming, greyness, visibility_m, cloud_relief;
    Colour zenith, horizon;
} Overcast;

static const Overcast OVERCASTS[SKY_COUNT] = {
    [SKY_CLEAR] = {1, 1, 0, 3600, 1},
    [SKY_CLOUDY] = {0.25F, 1.3F, 0.85F, 2300, 0.5F, 0x93A2B6, 0xD3D9DE},
    [SKY_RAIN] = {0.08F, 1.05F, 0.95F, 620, 0, 0x6C7888, 0xA2ACB6},
    [SKY_FOG] = {0.12F, 1.35F, 1, 120, 0, 0xC9D0D6, 0xCFD5D9},
};

static vec3s blend(Colour day, Colour dusk, float lowness)
{
    return glms_vec3_lerp(colour_levels(day), colour_levels(dusk), lowness);
}

Light light_outdoors(const Weather *weather, double race_time_s)
{
    double hour = (weather->hour > 0 ? weather->hour : HOUR_USUAL) + greater(race_time_s, 0) / 3600;
    double since_noon = lesser(hour, HOUR_LATEST) - NOON_HOUR; /* night never quite falls */
    double rise_rad = NOON_RISE_RAD * cos(PI * since_noon / DAY_HOURS);
    double bearing_rad = PI + since_noon * 14 * PI / 180;
    float lowness = (float)ramp(0.42, 0.05, rise_rad);
    const Overcast *overcast = &OVERCASTS[weather->sky];
    vec3s grey_top = glms_vec3_scale(colour_levels(overcast->zenith), 1 - 0.35F * lowness);
    vec3s grey = glms_vec3_scale(colour_levels(overcast->horizon), 1 - 0.3F * lowness);
    vec3s from_sky = glms_vec3_lerp(vec(0.47, 0.53, 0.64), vec(0.36, 0.34, 0.46), lowness);
    from_sky = glms_vec3_lerp(from_sky, glms_vec3_fill(from_sky.y), 0.5F * overcast->greyness);
    return (Light){
        .to_sun =
            vec(sin(bearing_rad) * cos(rise_rad), cos(bearing_rad) * cos(rise_rad), sin(rise_rad)),
        .sun = glms_vec3_scale(glms_vec3_lerp(vec(0.96, 0.83, 0.6), vec(1.25, 0.6, 0.24), lowness),
                               overcast->sun),
        .from_sky = glms_vec3_scale(from_sky, overcast->dimming),
        .from_ground = glms_vec3_scale(vec(0.31, 0.3, 0.27), 1 - 0.3F * lowness),
        .zenith = glms_vec3_lerp(blend(0x4A90DC, 0x44609E, lowness), grey_top, overcast->greyness),
        .horizon = glms_vec3_lerp(blend(0xE2EAEA, 0xFFBE82, lowness), grey, overcast->greyness),
        .haze = glms_vec3_lerp(blend(0xC2D7EB, 0xE0B4A0, lowness), grey, overcast->greyness),
        .visibility_m = overcast->visibility_m,
        .sunshine = overcast->sun,
        .cloud_relief = overcast->cloud_relief,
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

vec3s weather_wind(const Weather *weather)
{
    double from_rad = weather->wind_from_deg * PI / 180;
    return vec(-weather->wind_mps * sin(from_rad), -weather->wind_mps * cos(from_rad), 0);
}
