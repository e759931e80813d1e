#include "server/bots/bot.h"

#include "common/base/maths.h"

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

void bot_step(const BtTree *tree, BtAgent *agent)
{
    bot_plan(tree, agent);
    bots_pedal(agent, 1);
}
