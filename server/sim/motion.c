#include "server/sim/motion.h"

#include "server/sim/rider_pair.h"

static const double BRAKING_FOR_RIDER_MPS2 = 8;
static const double EASING_MPS2 = 1.5;
static const double SMOOTHING_S = 0.5;
static const double SIDEWAYS_MAX_MPS = 1, SIDEWAYS_MAX_MPS2 = 3;
/* Rider.owed_m is paid off by these shares of a tick's travel. Among other riders it is slow enough
 * that nobody has to brake. */
static const double PAYING_SHARE = 0.05, PAYING_ALONE_SHARE = 0.5, PAID_ALONE_SHARE = 10;
static const double MAKING_UP_CLEAR_M = 2, MAKING_UP_SHARE = 0.5;

static const Pair ZERO = {0, 0};

/* As physics_next_speed_mps. */
static Pair unbraked_mps(const Rider *a, const Rider *b, const Road *road)
{
    Pair speed_mps = BOTH(speed_mps), mass_kg = BOTH(mass_kg);
    Pair power_w = BOTH(controls.power_w) + BOTH(controls.help_w);
    Pair resistance_n = pair_resistance_n(a, b, road, speed_mps);
    Pair drive_n =
        pair_lesser(DRIVETRAIN_EFFICIENCY * power_w / pair_greater(speed_mps, pair_of(0.001)),
                    ACCELERATION_MAX_MPS2 * mass_kg + pair_greater(resistance_n, ZERO));
    Pair change_mps = TICK_S * (drive_n - resistance_n) / (mass_kg + WHEEL_INERTIA_KG);
    return pair_clamp(speed_mps + change_mps, ZERO, pair_of(SPEED_MAX_MPS));
}

typedef struct {
    Pair old_mps, speed_mps;
    PairMask slowed_by;
} Braking;

/* Towards a limit, no harder than `braking_mps2`. */
static inline void brake(Braking *braking, Pair limit_mps, double braking_mps2,
                         BrakingReason reason)
{
    Pair braked_mps = pair_greater(limit_mps, braking->old_mps - braking_mps2 * TICK_S);
    braking->slowed_by = pair_mask_either(braked_mps < braking->speed_mps,
                                          (PairMask){reason, reason}, braking->slowed_by);
    braking->speed_mps = pair_lesser(braked_mps, braking->speed_mps);
}

static Pair smoothed(Pair mean, Pair value)
{
    return pair_lag(mean, value, pair_of(SMOOTHING_S));
}

static Pair change_speed(Rider *a, Rider *b, const Road *road)
{
    Pair old_mps = BOTH(speed_mps), free_mps = unbraked_mps(a, b, road);
    Braking braking = {old_mps, free_mps, {a->slowed_by, b->slowed_by}};
    brake(&braking, BOTH(controls.brake_to_mps), BRAKING_MPS2, BRAKING_TO_STOP);
    brake(&braking, BOTH(stretch->limit_mps), BRAKING_MPS2, BRAKING_FOR_BEND);
    brake(&braking, BOTH(room.zip_mps), EASING_MPS2, BRAKING_TO_MAKE_ROOM);
    brake(&braking, BOTH(room.follow_mps), BRAKING_FOR_RIDER_MPS2, BRAKING_FOR_RIDER);
    brake(&braking, BOTH(room.advance_m) * TICK_HZ, FAR_M, BRAKING_FOR_RIDER);

    Pair speed_mps = braking.speed_mps, power_w = BOTH(controls.power_w);
    Pair lost_w = (free_mps - speed_mps) * TICK_HZ * BOTH(mass_kg) * old_mps;
    Pair acceleration_mps2 = smoothed(BOTH(acceleration_mps2), (speed_mps - old_mps) * TICK_HZ);
    Pair spare_w = smoothed(BOTH(spare_w), pair_lesser(lost_w, power_w));
    Pair braking_w = smoothed(BOTH(braking_w), pair_greater(lost_w - power_w, ZERO));
    SET_BOTH(speed_mps, speed_mps);
    SET_BOTH(slowed_by, braking.slowed_by);
    SET_BOTH(acceleration_mps2, acceleration_mps2);
    SET_BOTH(spare_w, spare_w);
    SET_BOTH(braking_w, braking_w);
    return speed_mps;
}

/* As reserve_step. */
static void spend_reserve(Rider *a, Rider *b)
{
    Pair left_j = BOTH(reserve.left_j);
    Pair change_j = (BOTH(reserve.critical_w) - BOTH(controls.power_w)) * TICK_S;
    Pair refill_j = change_j * (1 - left_j / BOTH(reserve.full_j));
    left_j = pair_greater(left_j + pair_either(change_j > 0, refill_j, change_j), ZERO);
    SET_BOTH(reserve.left_j, left_j);
}

/* Towards the target, within the rider's room. */
static void move_across(Rider *a, Rider *b, Pair speed_mps)
{
    Pair offset_m = BOTH(offset_m), old_mps = BOTH(sideways_mps);
    /* Slow riders turn their bars further, but still cross the road more slowly. */
    Pair top_mps = pair_lesser(pair_of(SIDEWAYS_MAX_MPS), 0.3 + 0.2 * speed_mps);
    Pair push_mps = BOTH(room.push_mps) + BOTH(shoves) * SIDEWAYS_MAX_MPS / 2;
    Pair wanted_mps = pair_clamp(
        pair_either(push_mps != 0, push_mps, 3 * (BOTH(target_m) - offset_m)), -top_mps, top_mps);
    double change_mps = SIDEWAYS_MAX_MPS2 * TICK_S;
    Pair sideways_mps = pair_clamp(wanted_mps, old_mps - change_mps, old_mps + change_mps);
    /* The edges bind only those who are solid. */
    Pair edge_m = {a->solid ? a->stretch->edge_m : FAR_M, b->solid ? b->stretch->edge_m : FAR_M};
    Pair left_m = pair_clamp(edge_m + offset_m, ZERO, BOTH(room.sideways_m[0]));
    Pair right_m = pair_clamp(edge_m - offset_m, ZERO, BOTH(room.sideways_m[1]));
    Pair step_m = pair_clamp(sideways_mps * TICK_S, -left_m, right_m);
    offset_m += step_m;
    sideways_mps = step_m * TICK_HZ;
    SET_BOTH(offset_m, offset_m);
    SET_BOTH(sideways_mps, sideways_mps);
}

/* This tick's travel, with part of Rider.owed_m added. Any part that the rider in front leaves no
 * room for is lost. */
static double settled_step_m(Rider *rider, double step_m)
{
    double open_m = lesser(rider->owed_m, rider->room.wheel_gap_m - MAKING_UP_CLEAR_M);
    double most_m =
        clamp(open_m * TICK_S / MAKING_UP_S, PAYING_SHARE * step_m, MAKING_UP_SHARE * step_m);
    double paid_m = rider->solid ? clamp(rider->owed_m, -PAYING_SHARE * step_m, most_m)
                                 : clamp(rider->owed_m, -PAYING_ALONE_SHARE * step_m,
                                         PAID_ALONE_SHARE * step_m);
    rider->owed_m -= paid_m;
    return lesser(step_m + paid_m, greater(rider->room.advance_m, step_m));
}

/* Moves a rider on, unless the road ahead is too narrow for their line. */
static inline void advance(Rider *rider, const Road *road)
{
    double step_m = rider->speed_mps * TICK_S;
    if (rider->owed_m != 0)
        step_m = settled_step_m(rider, step_m);
    double lap_m = rider->lap_m + step_m;
    if (road->loop && lap_m >= road->lap_m)
        lap_m -= road->lap_m;
    const Stretch *stretch = road_at(road, lap_m);
    if (rider->solid && stretch->edge_m < rider->stretch->edge_m &&
        fabs(rider->offset_m) > stretch->edge_m) {
        rider->speed_mps = 0;
        return;
    }
    rider->distance_m += step_m;
    rider->lap_m = lap_m;
    rider->stretch = stretch;
}

void motion_step(Rider *first, Rider *second, const Road *road)
{
    Pair speed_mps = change_speed(first, second, road);
    spend_reserve(first, second);
    move_across(first, second, speed_mps);
    advance(first, road);
    if (second != first)
        advance(second, road);
}

static bool is_still(const Rider *rider)
{
    return !rider->solid && rider->speed_mps == 0 && rider->acceleration_mps2 == 0 &&
           rider->spare_w == 0 && rider->braking_w == 0;
}

bool motion_step_to_rest(Rider *rider, const Road *road)
{
    bool was_still = is_still(rider);
    double offset_m = rider->offset_m, sideways_mps = rider->sideways_mps;
    motion_step(rider, rider, road);
    return was_still && is_still(rider) && rider->offset_m == offset_m &&
           rider->sideways_mps == sideways_mps;
}
