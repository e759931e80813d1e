/* Equations 3 to 9 of the paper, as one accumulating step. */
#include "server/sim/energy.h"

#include "common/base/maths.h"

void energy_spend(Energy *energy, const EnergyRules *rules, double effort, double strain,
                  double duration_s)
{
    double heat = rules->heat_weight * strain;
    double boost = energy->boost_left_s > 0 ? rules->drink_boost : 0;
    double gain_per_s = (1 - heat + boost) / rules->recovery_s;
    double loss_per_s = (1 + heat) * effort / rules->store_s;
    double cap = energy->level > ENERGY_CAP ? 1 : ENERGY_CAP;
    energy->level = clamp(energy->level + (gain_per_s - loss_per_s) * duration_s, 0, cap);
    energy->boost_left_s = greater(energy->boost_left_s - duration_s, 0);
}

void energy_drink(Energy *energy, const EnergyRules *rules)
{
    energy->boost_left_s = rules->drink_s;
}

double energy_power_share(const Energy *energy, const EnergyRules *rules)
{
    double level = energy->level;
    return rules->bands[level >= ENERGY_CAP ? 0 : level >= 0.5 ? 1 : level >= ENERGY_LOW ? 2 : 3];
}
