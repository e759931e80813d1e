/* Turns a bot's plan into watts, within what its body can give. */
#include "server/bots/bot.h"

#include "common/base/maths.h"

/* A difference in speed is made up in about these times. Gaining is slow, as surges cost dearly. */
static const double SPEEDING_UP_S = 2, SLOWING_S = 1.8, LIMIT_RESPONSE_S = 0.8;
static const double ANTICIPATION = 0.9;
/* Even a sprint fades as the reserve runs out, so that the reserve never goes negative. */
static const double LAST_GASP_S = 6;
static const double COASTING_W = 10;
static const double LEAVING_A_JAM_MPS = 6;
static const int CROWD = 30;
static const double LAPSES_PER_S = 0.035, LAPSE_REACTIONS = 3;
static const double ALERT_PACE = 1.35; /* of critical power: then nobody's mind wanders */

void bot_init(Bot *bot, const Rider *rider, BotKind kind, Random random)
{
    *bot = (Bot){.model = model_numbers(kind.model),
                 .character = character_of(kind.character),
                 .random = random,
                 .base_w = rider->reserve.critical_w,
                 .sprint_w = kind.sprint_w,
                 .body_kg = kind.body_kg,
                 .strength = 1,
                 .energy = ENERGY_FULL,
                 .noise = 1,
                 .dice = 1,
                 .outlook = OUTLOOK_AT_START};
    Habits *habits = &bot->habits;
    habits->reaction_s = random_between(&bot->random, 0.5, 1.2);
    habits->sprint_s = random_between(&bot->random, 23, 32);
    habits->nerve = random_between(&bot->random, 0.6, 1.4);
    if (random_unit(&bot->random) < bot->character->late_attack)
        habits->late_attack_s = random_between(&bot->random, 45, 150);
}

void bot_take_up(Bot *bot, double time_s, double mean_effort)
{
    energy_spend(&bot->energy, &bot->model->energy, mean_effort, 0, time_s);
    bot->outlook.pace_share = 1; /* until it has felt the pace */
}

double bot_effort_w(const BtAgent *agent, double effort)
{
    const Model *model = agent->bot->model;
    const Bunch *bunch = agent->contest->bunch;
    double rank = (agent->rider->standing + 1.0) / bunch->count;
    double incentive =
        model->distance_incentive * agent->bot->outlook.progress + model->rank_incentive * rank;
    return (1 + incentive) * effort * agent->rider->reserve.critical_w;
}

/* Stays below the acceleration that would make the rider brake, so that no work is wasted. */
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

/* In a crowd's jam, matching the speed of those nearby would keep everybody standing. */
static double aim_mps(const Plan *plan, const Rider *rider)
{
    bool could_jam = rider->group.size > CROWD && rider->stretch->grade < 0.02;
    return could_jam ? greater(plan->speed_mps, LEAVING_A_JAM_MPS) : plan->speed_mps;
}

static double power_for_plan_w(const Plan *plan, const Rider *rider, const Bunch *bunch)
{
    if (rider->speed_mps >= plan->brake_to_mps)
        return 0;
    /* At a standstill any force takes no power, and the bot would never start. */
    double speed_mps = greater(rider->speed_mps, 1);
    Resistance load = rider_load(rider, &bunch->road, rider->drag_factor);
    double steady_w = physics_power_w(&load, speed_mps, 0);
    double w_per_mps2 = physics_inertia_kg(&load) * speed_mps * (1 / DRIVETRAIN_EFFICIENCY);
    /* Answering the front's acceleration, and not only the gap that it opens, is what keeps the
     * back of a bunch from yo-yoing. */
    double shortfall_mps = aim_mps(plan, rider) - rider->speed_mps;
    double wanted_mps2 =
        lesser(shortfall_mps * (1 / SPEEDING_UP_S), shortfall_mps * (1 / SLOWING_S)) +
        ANTICIPATION * clamp(rider->group.acceleration_mps2, -0.3, 1);
    double wanted_w = clamp(steady_w + w_per_mps2 * wanted_mps2, plan->least_w, plan->most_w);
    return clamp(steady_w + w_per_mps2 * acceleration_allowed_mps2(rider, bunch), 0, wanted_w);
}

/* Energy changes slowly, so it is settled along with the outlook. */
static void tire(Bot *bot, Rider *rider)
{
    const EnergyRules *rules = &bot->model->energy;
    energy_spend(&bot->energy, rules, rider->controls.power_w / bot->base_w, bot->outlook.strain,
                 OUTLOOK_PERIOD * TICK_S);
    rider->reserve.critical_w = bot->base_w * energy_power_share(&bot->energy, rules);
}

void bot_plan(const BtTree *tree, BtAgent *agent)
{
    Bot *bot = agent->bot;
    Rider *rider = agent->rider;
    const Model *model = bot->model;
    if (rider_is_due(agent->index, bot_now(agent), OUTLOOK_PERIOD))
        tire(bot, rider);
    if (rider_is_due(agent->index, bot_now(agent), TICK_HZ)) {
        bot->noise = 1 + random_between(&bot->random, -model->noise, model->noise);
        bot->dice = random_unit(&bot->random);
        if (model->drafts && group_is_bunch(&rider->group) &&
            bot->outlook.pace_share < ALERT_PACE && random_unit(&bot->random) < LAPSES_PER_S)
            bot->lapse_end_tick = bot_after(agent, LAPSE_REACTIONS * bot->habits.reaction_s);
    }
    /* When one tactic ends, the next begins in the same tick. */
    if (bt_tick(tree, &bot->memory, agent, &bot->random) != BT_RUNNING)
        (void)bt_tick(tree, &bot->memory, agent, &bot->random);
}

static inline void pedal(const BtAgent *agent)
{
    const Bot *bot = agent->bot;
    Rider *rider = agent->rider;
    const Model *model = bot->model;
    const Plan *plan = &bot->plan;
    double wanted_w = bot->noise * power_for_plan_w(plan, rider, agent->contest->bunch);
    bool sits_in = plan->least_w == 0 && plan->line.state == SWARM_NORMAL;
    if (sits_in && bot_now(agent) < bot->lapse_end_tick)
        wanted_w = lesser(wanted_w, rider->controls.power_w);
    double most_w = bot->sprint_w;
    if (model->bounded)
        most_w = lesser(most_w, reserve_power_w(&rider->reserve, LAST_GASP_S));
    double power_w =
        physics_lag(rider->controls.power_w, lesser(wanted_w, bot->sprint_w), model->power_lag_s);
    rider->controls = (Controls){
        .power_w = wanted_w == 0 && power_w < COASTING_W ? 0 : lesser(power_w, most_w),
        .brake_to_mps = plan->brake_to_mps,
        .line = plan->line,
        .sets_pace = !plan->yields,
        .pull_over = plan->pull_over,
    };
}

void bots_pedal(const BtAgent *agents, int count)
{
    for (int i = 0; i < count; i++)
        pedal(&agents[i]);
}

void bot_step(const BtTree *tree, BtAgent *agent)
{
    bot_plan(tree, agent);
    bots_pedal(agent, 1);
}

double bot_cadence_rpm(const Rider *rider)
{
    if (rider->controls.power_w < COASTING_W)
        return 0;
    double effort = rider->controls.power_w / rider->reserve.critical_w;
    double lowest_gear_rpm = 30 + 14 * rider->speed_mps;
    return lesser(lesser(78 + 13 * effort, 120), lowest_gear_rpm);
}
