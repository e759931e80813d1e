/* Getting away, getting across, and getting to the line. */
#include "server/bots/moves.h"

#include "common/base/maths.h"
#include "server/bots/basics.h"
#include "server/bots/judgement.h"

static const double ATTACK_REST_S = 120;
static const double KICK_S = 12, OUT_OF_IT_M = 16, SPRINTING_EFFORT = 2.2;
static const double JUMP_EFFORT = 2.8;
static const double HOLDING_A_JUMP_S = 22;

static void plan_to_escape(BtAgent *agent, double power_w)
{
    plan_for_power(agent, power_w, (Line){SWARM_ESCAPING, agent->rider->speed_mps + 2.5, FAR_M});
}

/* Fails if the rider stays boxed in. */
BtStatus jump(BtAgent *agent, bool starting)
{
    const Rider *rider = agent->rider;
    plan_to_escape(agent, bot_effort_w(agent, JUMP_EFFORT));
    agent->bot->rested_at_tick = bot_after(agent, ATTACK_REST_S);
    bool is_clear = rider->group.behind_pacer_m <= 0;
    if (keep_on(agent, starting, 14, 16) != BT_RUNNING)
        return is_clear ? BT_SUCCESS : BT_FAILURE;
    return is_clear && reserve_share(&rider->reserve) < 0.68 ? BT_SUCCESS : BT_RUNNING;
}

BtStatus press_on(BtAgent *agent, bool starting)
{
    plan_to_lead(agent, lasting_power_w(agent, 90));
    BtStatus status = keep_on(agent, starting, 12, 20);
    return agent->rider->group.behind_pacer_m > 2 ? BT_FAILURE : status;
}

BtStatus ride_across(BtAgent *agent, bool starting)
{
    const Group *group = &agent->rider->group;
    plan_to_lead(agent, lasting_power_w(agent, 60));
    BtStatus status = keep_on(agent, starting, 50, 70);
    bool is_across = group->next_gap_m < LOST_WHEEL_M || group->chase_m >= FAR_M;
    return is_across ? BT_SUCCESS : is_tired(agent) ? BT_FAILURE : status;
}

/* Until the line, unless it is caught: then there is only a wheel to hope for. */
BtStatus go_all_in(BtAgent *agent, bool starting)
{
    (void)starting;
    plan_to_escape(agent, lasting_power_w(agent, FAR_M));
    return agent->rider->group.behind_pacer_m > 2 ? BT_FAILURE : BT_RUNNING;
}

BtStatus let_go(BtAgent *agent, bool starting)
{
    (void)starting;
    agent->bot->answered_tick = agent->bot->outlook.reacts_at_tick;
    return BT_FAILURE;
}

BtStatus go_with(BtAgent *agent, bool starting)
{
    Bot *bot = agent->bot;
    const Rider *rider = agent->rider;
    if (starting)
        bot->quarry = bot->outlook.attacker;
    bot->answered_tick = bot->outlook.reacts_at_tick;
    const Rider *quarry = &agent->contest->bunch->riders[bot->quarry];
    double gap_m = quarry->distance_m - rider->distance_m - RIDER_LENGTH_M;
    double speed_mps = quarry->speed_mps + clamp(0.35 * (gap_m - 1), -0.5, 2.5);
    plan_for_speed(agent, speed_mps, lasting_power_w(agent, HOLDING_A_JUMP_S),
                   (Line){SWARM_JOINING, speed_mps, FAR_M});
    if (keep_on(agent, starting, 18, 24) != BT_RUNNING || gap_m < -1 || !quarry->racing)
        return BT_SUCCESS;
    return is_tired(agent) && !is_finale(agent) ? BT_FAILURE : BT_RUNNING;
}

/* By somebody who is sprinting already, or by the whole bunch, and too early to come round. */
static bool is_being_led_out(const BtAgent *agent)
{
    const Rider *rider = agent->rider;
    const Bunch *bunch = agent->contest->bunch;
    if (rider->shelterer < 0 || agent->bot->outlook.left_s < KICK_S + lesser(rider->group.place, 4))
        return false;
    const Rider *wheel = &bunch->riders[rider->shelterer];
    Load open = rider_load(rider, &bunch->road, 1);
    return rider->group.behind_pacer_m > OUT_OF_IT_M ||
           physics_power_w(&open, wheel->speed_mps, wheel->acceleration_mps2) >
               SPRINTING_EFFORT * rider->reserve.critical_w;
}

/* A little too hard at first, since speed that is gained early is carried to the line. */
BtStatus sprint(BtAgent *agent, bool starting)
{
    (void)starting;
    double power_w =
        reserve_power_w(&agent->rider->reserve, 0.55 * agent->bot->outlook.left_s + 0.1);
    plan_to_escape(agent, lesser(power_w, agent->bot->sprint_w));
    if (is_being_led_out(agent))
        agent->bot->plan.line = (Line){SWARM_JOINING, agent->rider->speed_mps + 0.3, FAR_M};
    else
        agent->bot->plan.line.insist = true;
    return BT_RUNNING;
}

BtStatus time_trial(BtAgent *agent, bool starting)
{
    (void)starting;
    bool is_downhill = agent->rider->stretch->grade < -CLIMB_GRADE && !is_finale(agent);
    plan_to_lead(agent, (is_downhill ? 0.8 : 1) * lasting_power_w(agent, FAR_M));
    return BT_RUNNING;
}

BtStatus chase_on(BtAgent *agent, bool starting)
{
    (void)starting;
    plan_to_lead(agent, lasting_power_w(agent, 60));
    return BT_RUNNING;
}

BtStatus give_up(BtAgent *agent, bool starting)
{
    (void)starting;
    /* It picks up speed again as the group arrives, so as not to go straight out of the back. */
    plan_to_lead(agent, bot_effort_w(agent, agent->bot->outlook.behind_s < 2 ? 0.95 : 0.65));
    return BT_RUNNING;
}
