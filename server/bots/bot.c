/* The legs of a bot: the watts that a plan takes, within what the body can give. */
#include "server/bots/bot.h"

#include "common/base/maths.h"

static const double POWER_LAG_S = 0.3;
/* A difference in speed is made up in about these times. Gaining is slow, as surges cost dearly. */
static const double SPEEDING_UP_S = 4, SLOWING_S = 2.5, LIMIT_RESPONSE_S = 0.8;
static const double ANTICIPATION = 0.9;
/* Even a sprint fades as the reserve runs out, so that it never goes below nothing. */
static const double LAST_GASP_S = 6;
static const double COASTING_W = 10;

void bot_init(Bot *bot, Rider *rider, Random random)
{
    *bot = (Bot){.random = random};
    Reserve *reserve = &rider->reserve;
    double punch = random_unit(&bot->random);
    reserve->left_j = reserve->full_j *= lerp(0.85, 1.15, punch);
    bot->sprint_w = reserve->critical_w * lerp(2.9, 3.8, punch);
    bot->sprint_s = random_between(&bot->random, 12, 22);
}

/* Short of whatever would make the rider brake, so that no work is wasted. */
static double acceleration_allowed_mps2(const Rider *rider, const Bunch *bunch)
{
    const Room *room = &rider->room;
    double limit_mps = lesser(rider->stretch->limit_mps, room->zip_mps);
    double allowed_mps2 = (limit_mps - rider->speed_mps) * (1 / LIMIT_RESPONSE_S);
    if (room->wheel < 0)
        return allowed_mps2;
    return lesser(allowed_mps2, (room->follow_mps - rider->speed_mps) * (1 / LIMIT_RESPONSE_S) +
                                    bunch->riders[room->wheel].acceleration_mps2);
}

static double power_for_plan_w(const Plan *plan, const Rider *rider, const Bunch *bunch)
{
    /* Answering the front's acceleration, and not only the gap that it opens, is what keeps the
     * back of a bunch from yo-yoing. */
    double shortfall_mps = plan->speed_mps - rider->speed_mps;
    double wanted_mps2 = shortfall_mps * (shortfall_mps > 0 ? 1 / SPEEDING_UP_S : 1 / SLOWING_S) +
                         ANTICIPATION * clamp(rider->group.acceleration_mps2, -0.3, 1);
    double acceleration_mps2 = lesser(wanted_mps2, acceleration_allowed_mps2(rider, bunch));
    Load load = rider_load(rider, &bunch->road, rider->drag_factor);
    /* At a standstill any force takes no power, and the bot would never start. */
    double needed_w = physics_power_w(&load, greater(rider->speed_mps, 1), acceleration_mps2);
    return clamp(needed_w, 0, plan->power_w);
}

void bot_step(const BtTree *tree, BtAgent *agent)
{
    Bot *bot = agent->bot;
    Rider *rider = agent->rider;
    /* When one tactic ends, the next begins in the same tick. */
    if (bt_tick(tree, &bot->memory, agent, &bot->random) != BT_RUNNING)
        (void)bt_tick(tree, &bot->memory, agent, &bot->random);

    Controls *controls = &rider->controls;
    double wanted_w = power_for_plan_w(&bot->plan, rider, agent->bunch);
    double power_w = physics_lag(controls->power_w, wanted_w, POWER_LAG_S);
    double most_w = lesser(bot->sprint_w, reserve_power_w(&rider->reserve, LAST_GASP_S));
    controls->power_w = wanted_w == 0 && power_w < COASTING_W ? 0 : lesser(power_w, most_w);
    controls->line = bot->plan.line;
    controls->sets_pace = bot->plan.sets_pace;
}

double bot_cadence_rpm(const Rider *rider)
{
    if (rider->controls.power_w < COASTING_W)
        return 0;
    double effort = rider->controls.power_w / rider->reserve.critical_w;
    double lowest_gear_rpm = 30 + 14 * rider->speed_mps;
    return lesser(lesser(78 + 13 * effort, 120), lowest_gear_rpm);
}
