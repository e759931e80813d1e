/* Turns bots' plans into watts, within what their bodies can give. It takes two at a time, and has
 * few branches, as the processor could not predict them in a large race. */
#include "server/bots/bot.h"

#include "server/sim/rider_pair.h"

/* A difference in speed is made up in about these times. Gaining is slow, as surges cost dearly. */
static const double SPEEDING_UP_S = 2, SLOWING_S = 1.8, LIMIT_RESPONSE_S = 0.8;
static const double ANTICIPATION = 0.9;
/* Even a sprint fades as the reserve runs out, so that the reserve never goes negative. */
static const double LAST_GASP_S = 6;
static const double COASTING_W = 10;
static const double LEAVING_A_JAM_MPS = 6;
static const int CROWD = 30;

/* A field of the two bots `x` and `y`, whose riders are `a` and `b`. */
#define BOTH_BOTS(field) ((Pair){x->field, y->field})

static double wheels_acceleration_mps2(const Rider *rider, const Bunch *bunch)
{
    return bunch->riders[rider->room.wheel < 0 ? 0 : rider->room.wheel].acceleration_mps2;
}

/* Stays below the acceleration that would make the rider brake, so that no work is wasted. */
static Pair acceleration_allowed_mps2(const Rider *a, const Rider *b, const Bunch *bunch)
{
    Pair limit_mps = pair_lesser(BOTH(stretch->limit_mps), BOTH(room.zip_mps));
    Pair allowed_mps2 = (limit_mps - BOTH(speed_mps)) * (1 / LIMIT_RESPONSE_S);
    Pair following_mps2 =
        (BOTH(room.follow_mps) - BOTH(speed_mps)) * (1 / LIMIT_RESPONSE_S) +
        (Pair){wheels_acceleration_mps2(a, bunch), wheels_acceleration_mps2(b, bunch)};
    return pair_either(pair_mask_of(a->room.wheel < 0, b->room.wheel < 0), allowed_mps2,
                       pair_lesser(allowed_mps2, following_mps2));
}

/* In a crowd's jam, matching the speed of those nearby would keep everybody standing. */
static double aim_mps(const Plan *plan, const Rider *rider)
{
    bool could_jam = rider->group.size > CROWD && rider->stretch->grade < 0.02;
    return could_jam ? greater(plan->speed_mps, LEAVING_A_JAM_MPS) : plan->speed_mps;
}

static Pair power_for_plans_w(const Bot *x, const Bot *y, const Rider *a, const Rider *b,
                              const Bunch *bunch)
{
    /* At a standstill any force takes no power, and the bot would never start. */
    Pair speed_mps = pair_greater(BOTH(speed_mps), pair_of(1));
    Pair steady_w =
        pair_resistance_n(a, b, &bunch->road, speed_mps) * speed_mps * (1 / DRIVETRAIN_EFFICIENCY);
    Pair w_per_mps2 = (BOTH(mass_kg) + WHEEL_INERTIA_KG) * speed_mps * (1 / DRIVETRAIN_EFFICIENCY);
    /* Answering the front's acceleration, and not only the gap that it opens, is what keeps the
     * back of a bunch from yo-yoing. */
    Pair shortfall_mps = (Pair){aim_mps(&x->plan, a), aim_mps(&y->plan, b)} - BOTH(speed_mps);
    Pair wanted_mps2 =
        pair_lesser(shortfall_mps * (1 / SPEEDING_UP_S), shortfall_mps * (1 / SLOWING_S)) +
        ANTICIPATION * pair_clamp(BOTH(group.acceleration_mps2), pair_of(-0.3), pair_of(1));
    Pair wanted_w = pair_clamp(steady_w + w_per_mps2 * wanted_mps2, BOTH_BOTS(plan.least_w),
                               BOTH_BOTS(plan.most_w));
    Pair allowed_w = steady_w + w_per_mps2 * acceleration_allowed_mps2(a, b, bunch);
    return pair_either(BOTH(speed_mps) >= BOTH_BOTS(plan.brake_to_mps), pair_of(0),
                       pair_clamp(allowed_w, pair_of(0), wanted_w));
}

/* Sitting in, it has not noticed that the pace has gone up. */
static bool is_dozing(const Bot *bot, uint32_t tick)
{
    return (tick < bot->lapse_end_tick) & (bot->plan.least_w == 0) &
           (bot->plan.line.state == SWARM_NORMAL);
}

static void set_controls(Controls *controls, const Plan *plan, double power_w)
{
    controls->power_w = power_w;
    controls->brake_to_mps = plan->brake_to_mps;
    controls->line = plan->line;
    controls->sets_pace = !plan->yields;
    controls->pull_over = plan->pull_over;
}

/* The two may be one and the same. */
static void pedal(const BtAgent *first, const BtAgent *second)
{
    const Bunch *bunch = first->contest->bunch;
    const Bot *x = first->bot, *y = second->bot;
    Rider *a = first->rider, *b = second->rider;
    Pair old_w = BOTH(controls.power_w), sprint_w = BOTH_BOTS(sprint_w);
    Pair wanted_w = BOTH_BOTS(noise) * power_for_plans_w(x, y, a, b, bunch);
    wanted_w = pair_either(pair_mask_of(is_dozing(x, bunch->tick), is_dozing(y, bunch->tick)),
                           pair_lesser(wanted_w, old_w), wanted_w);
    Pair last_gasp_w = BOTH(reserve.critical_w) + BOTH(reserve.left_j) / LAST_GASP_S;
    Pair most_w = pair_either(pair_mask_of(x->model->bounded, y->model->bounded),
                              pair_lesser(sprint_w, last_gasp_w), sprint_w);
    Pair power_w = pair_lag(old_w, pair_lesser(wanted_w, sprint_w), BOTH_BOTS(model->power_lag_s));
    Pair idling_w = pair_either(power_w < COASTING_W, pair_of(0), pair_lesser(power_w, most_w));
    power_w = pair_either(wanted_w == 0, idling_w, pair_lesser(power_w, most_w));
    set_controls(&a->controls, &x->plan, power_w[0]);
    set_controls(&b->controls, &y->plan, power_w[1]);
}

void bots_pedal(const BtAgent *agents, int count)
{
    for (int i = 0; i < count; i += 2)
        pedal(&agents[i], &agents[i + (i + 1 < count)]);
}

double bot_cadence_rpm(const Rider *rider)
{
    if (rider->controls.power_w < COASTING_W)
        return 0;
    double effort = rider->controls.power_w / rider->reserve.critical_w;
    double lowest_gear_rpm = 30 + 14 * rider->speed_mps;
    return lesser(lesser(78 + 13 * effort, 120), lowest_gear_rpm);
}
