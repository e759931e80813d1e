/* Value noise on a turned grid. */
#include "client/world/noise.h"

#include "client/world/space.h"

Random noise_cell(uint64_t seed, int64_t column, int64_t row)
{
    return (Random){random_mix(seed + (uint64_t)column * 0xD1B54A32D192ED03U +
                               (uint64_t)row * 0x8CB92BA72F3D8DD7U)};
}

static double corner(uint64_t seed, double column, double row)
{
    return (double)(noise_cell(seed, (int64_t)column, (int64_t)row).state >> 40) / (1 << 24);
}

double noise_at(uint64_t seed, double x_m, double y_m, double wavelength_m)
{
    /* Turned, so that features do not line up with the terrain's own grid. */
    double u = (0.8 * x_m + 0.6 * y_m) / wavelength_m;
    double v = (0.8 * y_m - 0.6 * x_m) / wavelength_m;
    double column = floor(u);
    double row = floor(v);
    double across = ramp(0, 1, u - column);
    seed += (uint64_t)wavelength_m; /* each wavelength is a pattern of its own */
    return lerp(lerp(corner(seed, column, row), corner(seed, column + 1, row), across),
                lerp(corner(seed, column, row + 1), corner(seed, column + 1, row + 1), across),
                ramp(0, 1, v - row));
}
