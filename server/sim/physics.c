/* Forces and fatigue; docs/simulation.md has the equations. */
#include "server/sim/physics.h"

#include "common/base/maths.h"

#include <math.h>

static const double SPOKE_DRAG_AREA_M2 = 0.0044;
static const double BEARING_FRICTION_N = 0.091;
static const double BEARING_FRICTION_N_PER_MPS = 0.0087;
/* Spinning the wheels up is like carrying this much more: inertia over radius squared. */
static const double WHEEL_INERTIA_KG = 0.14 / (0.311 * 0.311);
/* Force is power over speed, which has no bound from a standstill; legs do. */
static const double ACCELERATION_MAX_MPS2 = 2.5;

double physics_weight_share(double grade, double rolling_resistance)
{
    return (grade + rolling_resistance) / sqrt(1 + grade * grade);
}

double physics_resistance_n(const Load *load, double speed_mps)
{
    double air_mps = speed_mps + load->headwind_mps;
    double drag_area_m2 = load->drag_area_m2 + SPOKE_DRAG_AREA_M2;
    return 0.5 * load->density_kgm3 * drag_area_m2 * air_mps * fabs(air_mps) +
           load->mass_kg * GRAVITY_MPS2 * load->weight_share + BEARING_FRICTION_N +
           BEARING_FRICTION_N_PER_MPS * speed_mps;
}

double physics_inertia_kg(const Load *load)
{
    return load->mass_kg + WHEEL_INERTIA_KG;
}

double physics_next_speed_mps(const Load *load, double speed_mps, double power_w)
{
    double resistance_n = physics_resistance_n(load, speed_mps);
    /* The limit is on top of the resistance, so that no slope is too steep to start on. */
    double drive_n = lesser(DRIVETRAIN_EFFICIENCY * power_w / greater(speed_mps, 0.001),
                            ACCELERATION_MAX_MPS2 * load->mass_kg + greater(resistance_n, 0));
    double change_mps = TICK_S * (drive_n - resistance_n) / physics_inertia_kg(load);
    return clamp(speed_mps + change_mps, 0, SPEED_MAX_MPS);
}

double physics_power_w(const Load *load, double speed_mps, double acceleration_mps2)
{
    double force_n =
        physics_resistance_n(load, speed_mps) + physics_inertia_kg(load) * acceleration_mps2;
    return force_n * speed_mps * (1 / DRIVETRAIN_EFFICIENCY);
}

double physics_steady_speed_mps(const Load *load, double power_w)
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

void reserve_step(Reserve *reserve, double power_w)
{
    double change_j = (reserve->critical_w - power_w) * TICK_S;
    if (change_j > 0)
        change_j *= 1 - reserve_share(reserve);
    reserve->left_j = greater(reserve->left_j + change_j, 0);
}

double reserve_power_w(const Reserve *reserve, double duration_s)
{
    return reserve->critical_w + reserve->left_j / duration_s;
}

double reserve_share(const Reserve *reserve)
{
    return reserve->left_j / reserve->full_j;
}
