/* The forces on one rider, after Martin et al. 1998, and the critical power model of fatigue.
 * People and bots both pass through these; only exact arithmetic is used.
 *
 * - ρ: moist air at the race's temperature and humidity and the course's mean elevation. There
 *   is no wind indoors.
 * - CdA: 0.70 (0.0276 height^0.725 mass^0.425 + 0.1647), in metres and kilograms; 80% of that on
 *   a track bike.
 * - Bike: 8 kg, or 7 kg on a track.
 * - Crr: the surface's.
 * - From a standstill: pedalling gives at most 2.5 m/s². Nobody rolls backwards.
 * - Bends: tyres hold 4 m/s² sideways, or 2.8 in rain, and banking adds to that. Riders brake
 *   ahead of a bend at about 3 m/s².
 * - Reserve (W′): 130 J/kg plus 30 s of threshold power. It bounds a bot; for a person it is
 *   only shown. */
#pragma once

#include "common/athlete/reserve.h"
#include "common/base/maths.h"
#include "common/event/rules.h"

#include <math.h>

#define TICK_S (1.0 / TICK_HZ)
#define DRIVETRAIN_EFFICIENCY 0.976
/* Nothing on a bicycle goes faster, and contact.c relies on it. */
#define SPEED_MAX_MPS 45.0

#define SPOKE_DRAG_AREA_M2 0.0044
#define BEARING_FRICTION_N 0.091
#define BEARING_FRICTION_N_PER_MPS 0.0087
/* Spinning the wheels up is like carrying this much more: inertia over radius squared. */
#define WHEEL_INERTIA_KG (0.14 / (0.311 * 0.311))
/* Force is power over speed, which would be infinite at a standstill, so it is capped. */
#define ACCELERATION_MAX_MPS2 2.5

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
} Resistance;

/* Slope and rolling resistance together; negative on a descent. */
double physics_weight_share(double grade, double rolling_resistance);

static inline double physics_resistance_n(const Resistance *load, double speed_mps)
{
    double air_mps = speed_mps + load->headwind_mps;
    double drag_area_m2 = load->drag_area_m2 + SPOKE_DRAG_AREA_M2;
    return 0.5 * load->density_kgm3 * drag_area_m2 * air_mps * fabs(air_mps) +
           load->mass_kg * GRAVITY_MPS2 * load->weight_share + BEARING_FRICTION_N +
           BEARING_FRICTION_N_PER_MPS * speed_mps;
}

/* The mass to accelerate, with the wheels' spin. */
static inline double physics_inertia_kg(const Resistance *load)
{
    return load->mass_kg + WHEEL_INERTIA_KG;
}

/* The speed one tick later, without brakes. Never negative. */
static inline double physics_next_speed_mps(const Resistance *load, double speed_mps,
                                            double power_w)
{
    double resistance_n = physics_resistance_n(load, speed_mps);
    /* The limit is on top of the resistance, so that no slope is too steep to start on. */
    double drive_n = lesser(DRIVETRAIN_EFFICIENCY * power_w / greater(speed_mps, 0.001),
                            ACCELERATION_MAX_MPS2 * load->mass_kg + greater(resistance_n, 0));
    double change_mps = TICK_S * (drive_n - resistance_n) / physics_inertia_kg(load);
    return clamp(speed_mps + change_mps, 0, SPEED_MAX_MPS);
}

/* The power at the pedals for an acceleration; negative where it takes brakes. */
static inline double physics_power_w(const Resistance *load, double speed_mps,
                                     double acceleration_mps2)
{
    double force_n =
        physics_resistance_n(load, speed_mps) + physics_inertia_kg(load) * acceleration_mps2;
    return force_n * speed_mps * (1 / DRIVETRAIN_EFFICIENCY);
}

/* The speed at which this power settles, to about 0.001 m/s. */
double physics_steady_speed_mps(const Resistance *load, double power_w);
