/* Two riders, `a` and `b`, in the lanes of a Pair. Each lane must get the very bits that physics.h
 * gives for one rider, so the operations here are in the same order as there. */
#pragma once

#include "server/sim/pair.h"
#include "server/sim/rider.h"

#define BOTH(field) ((Pair){a->field, b->field})
#define SET_BOTH(field, pair) (a->field = (pair)[0], b->field = (pair)[1])

/* As physics_resistance_n, in their shelter. */
static inline Pair pair_resistance_n(const Rider *a, const Rider *b, const Road *road,
                                     Pair speed_mps)
{
    Pair air_mps = speed_mps + BOTH(stretch->headwind_mps);
    Pair drag_area_m2 = BOTH(drag_area_m2) * BOTH(drag_factor) + SPOKE_DRAG_AREA_M2;
    return 0.5 * road->density_kgm3 * drag_area_m2 * air_mps * pair_abs(air_mps) +
           BOTH(mass_kg) * GRAVITY_MPS2 * BOTH(stretch->weight_share) + BEARING_FRICTION_N +
           BEARING_FRICTION_N_PER_MPS * speed_mps;
}

/* As physics_lag. */
static inline Pair pair_lag(Pair value, Pair target, Pair lag_s)
{
    Pair difference = target - value;
    return pair_either(difference * difference < 1e-12, target,
                       value + difference * (TICK_S / lag_s));
}
