/* Cubics in speed, with the coefficients that GoldenCheetah has collected. */
#include "client/devices/curves.h"

#include "common/athlete/body.h"
#include "common/base/maths.h"

#include <stddef.h>

#define KMH_PER_MPH 1.609344

static const struct {
    const char *title;
    double unit_kmh, terms[4];
} curves[CURVE_COUNT] = {
    {"None", 1, {0}},
    {"Kinetic Road Machine", KMH_PER_MPH, {0, 5.244820, 0, 0.019168}},
    {"Kinetic Cyclone", KMH_PER_MPH, {0, 6.481090, 0, 0.020106}},
    {"CycleOps Fluid 2", KMH_PER_MPH, {0, 8.9788, 0.0137, 0.0115}},
    {"CycleOps JetFluid Pro", 1, {0, 0.948748, 0.116151, 0.00400692}},
    {"Elite Qubo Power Fluid", 1, {0, 4.31746, -0.0259259, 0.00941799}},
    {"Tacx Blue Motion at 4", 1, {-53, 8.25, 0, 0}},
};

const char *const *curve_keys(void)
{
    static const char *const keys[CURVE_COUNT + 1] = {"none",
                                                      "kinetic-road-machine",
                                                      "kinetic-cyclone",
                                                      "cycleops-fluid-2",
                                                      "cycleops-jetfluid-pro",
                                                      "elite-qubo-power-fluid",
                                                      "tacx-blue-motion-4",
                                                      NULL};
    return keys;
}

const char *curve_key(int curve)
{
    return curve_keys()[curve];
}

const char *curve_title(int curve)
{
    return curves[curve].title;
}

double curve_power_w(int curve, double speed_kmh)
{
    const double *terms = curves[curve].terms;
    double speed = speed_kmh / curves[curve].unit_kmh;
    return clamp(terms[0] + speed * (terms[1] + speed * (terms[2] + speed * terms[3])), 0,
                 POWER_MAX_W);
}
