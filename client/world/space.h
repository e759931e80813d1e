/* The world's axes: x is east, y is north and z is up, in metres. A float is too coarse 200 km
 * from the origin, so places are doubles and only the differences between them become vectors. */
#pragma once

#include "common/base/maths.h"

#include <cglm/struct.h>

typedef struct {
    double x, y, z;
} Position;

#define UP vec(0, 0, 1)

static inline vec3s vec(double x, double y, double z)
{
    return (vec3s){{(float)x, (float)y, (float)z}};
}

/* `from`, moved by `amount` times `direction`. */
static inline vec3s vec_step(vec3s from, vec3s direction, double amount)
{
    return glms_vec3_add(from, glms_vec3_scale(direction, (float)amount));
}

static inline Position position_step(Position from, vec3s direction, double amount)
{
    return (Position){from.x + direction.x * amount, from.y + direction.y * amount,
                      from.z + direction.z * amount};
}

static inline vec3s position_from(Position place, Position origin)
{
    return vec(place.x - origin.x, place.y - origin.y, place.z - origin.z);
}

/* Rises smoothly from 0 at `from` to 1 at `to`, which may be the lower of the two. */
static inline double ramp(double from, double to, double value)
{
    double share = clamp((value - from) / (to - from), 0, 1);
    return share * share * (3 - 2 * share);
}

/* Moves a value towards its goal by the same amount whatever the frame rate. */
static inline double ease(double value, double goal, double elapsed_s, double time_constant_s)
{
    return lerp(goal, value, exp(-elapsed_s / time_constant_s));
}
