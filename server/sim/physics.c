/* Forces and fatigue; docs/simulation.md and physics.h explain them. */
#include "server/sim/physics.h"

double physics_weight_share(double grade, double rolling_resistance)
{
    return (grade + rolling_resistance) / sqrt(1 + grade * grade);
}

double physics_steady_speed_mps(const Resistance *load, double power_w)
{
    double low_mps = 0, high_mps = SPEED_MAX_MPS;
    for (int i = 0; i < 15; i++) {
        double middle_mps = (low_mps + high_mps) / 2;
        if (physics_power_w(load, middle_mps, 0) > power_w)
            high_mps = middle_mps;
        else
            low_mps = middle_mps;
    }
    return (low_mps + high_mps) / 2;
}
