/* The forces on one rider, after Martin et al. 1998, and the critical power model of fatigue.
 * People and bots both pass through these; only exact arithmetic is used. */
#pragma once

#include "common/event/rules.h"

#define TICK_S (1.0 / TICK_HZ)
#define DRIVETRAIN_EFFICIENCY 0.976
/* Nothing on a bicycle goes faster, and contact.c relies on it. */
#define SPEED_MAX_MPS 45.0

/* One tick of following `target` with this time constant. It does arrive, because a difference
 * left to fade for ever would become denormal, and slow every tick. */
static inline double physics_lag(double value, double target, double lag_s)
{
    double difference = target - value;
    return difference * difference < 1e-12 ? target : value + difference * (TICK_S / lag_s);
}

/* Everything that resists a rider at one moment. */
typedef struct {
    double mass_kg;      /* rider and bike */
    double drag_area_m2; /* after shelter */
    double density_kgm3, headwind_mps;
    double weight_share; /* the share of weight that opposes: see physics_weight_share */
} Load;

/* Slope and rolling resistance together; negative on a descent. */
double physics_weight_share(double grade, double rolling_resistance);
double physics_resistance_n(const Load *load, double speed_mps);
/* The mass to accelerate, with the wheels' spin. */
double physics_inertia_kg(const Load *load);
/* The speed one tick later, without brakes. Never negative. */
double physics_next_speed_mps(const Load *load, double speed_mps, double power_w);
/* The power at the pedals for an acceleration; negative where it takes brakes. */
double physics_power_w(const Load *load, double speed_mps, double acceleration_mps2);
/* The speed at which this power settles, to about 0.001 m/s. */
double physics_steady_speed_mps(const Load *load, double power_w);

/* The work that can be done above critical power (W'). */
typedef struct {
    double critical_w;
    double full_j, left_j;
} Reserve;

void reserve_step(Reserve *reserve, double power_w);
/* The power that would use up what is left in this time. */
double reserve_power_w(const Reserve *reserve, double duration_s);
double reserve_share(const Reserve *reserve);
