/* Taking turns on the front: how hard, how long, and getting off it. */
#include "server/bots/moves.h"

#include "common/base/maths.h"
#include "server/bots/basics.h"
#include "server/bots/judgement.h"
#include "server/sim/contact.h"

#include <math.h>

/* Efforts on the front, as shares of critical power. */
static const double SETTLING = 0.95, SAVING = 0.95, TOWING_A_PASSENGER = 0.8;
static const double PACELINE = 1.3, BREAK = 1.28, BREAK_WITH_A_PASSENGER = 1.1;
static const double BUNCH = 1.24, GIVING_ROPE = 0.85, LEAD_OUT = 1.45;
static const double INTO_A_MOUNTAIN = 1;
static const double CHASE = 1.35, URGENT_CHASE = 1.7, LAST_CHASE = 1.9, SULKING_CHASE = 0.85;

static const double SETTLING_S = 45;
static const double HARD_TO_CLOSE = 0.045;               /* a gap, as a share of the time left */
static const double BUNCH_TURN = 2.2, FINALE_TURN = 0.2; /* of a usual turn */
static const double SWALLOWED_M = 20;

static double working_effort(const BtAgent *agent)
{
    const Outlook *outlook = &agent->bot->outlook;
    const Group *group = &agent->rider->group;
    if (mountain_is_near(agent))
        return INTO_A_MOUNTAIN;
    if (bot_now(agent) < SETTLING_S * TICK_HZ)
        return SETTLING;
    bool is_hunted =
        group->size_behind > group->size && outlook->behind_s < 0.1 * outlook->left_s + 3;
    if (is_hunted)
        return carries_passengers(agent) ? BREAK_WITH_A_PASSENGER : BREAK;
    if (group->size > PACELINE_MAX)
        return is_finale(agent) ? LEAD_OUT : group->riders_ahead > 0 ? GIVING_ROPE : BUNCH;
    if (carries_passengers(agent))
        return TOWING_A_PASSENGER;
    return is_saving_its_legs(agent) ? SAVING : PACELINE;
}

static double chasing_effort(const BtAgent *agent)
{
    const Outlook *outlook = &agent->bot->outlook;
    if (is_finale(agent) || is_on_a_mountain_descent(agent))
        return LAST_CHASE;
    if (carries_passengers(agent))
        return SULKING_CHASE;
    double urgency = clamp(outlook->leaders_s / (HARD_TO_CLOSE * outlook->left_s), 0, 1);
    return lerp(CHASE, URGENT_CHASE, urgency);
}

static double turn_effort(const BtAgent *agent)
{
    return must_chase(agent) ? chasing_effort(agent) : working_effort(agent);
}

/* The effort leans towards the pace that the last rider left, because surges hurt everyone. */
BtStatus begin_turn(BtAgent *agent, bool starting)
{
    (void)starting;
    Bot *bot = agent->bot;
    double turn_s = bot->character->turn_s * random_between(&bot->random, 0.9, 1.25);
    if (agent->rider->group.size > PACELINE_MAX)
        turn_s *= BUNCH_TURN;
    else if (is_finale(agent) && !must_chase(agent)) /* nobody wants to lead the sprint out */
        turn_s *= FINALE_TURN;
    bot->action_end_tick = bot_after(agent, turn_s);
    bot->effort = random_between(&bot->random, -0.06, 0.06) +
                  0.6 * clamp(bot->outlook.pace_share - turn_effort(agent), -0.3, 0.4);
    return BT_SUCCESS;
}

static BtStatus lead(BtAgent *agent, double effort, double keep_share)
{
    Bot *bot = agent->bot;
    const Rider *rider = agent->rider;
    const Reserve *reserve = &rider->reserve;
    if (rider->stretch->grade < -CLIMB_GRADE) /* watts buy little downhill */
        effort -= 0.3;
    double spare_j = greater(reserve->left_j - keep_share * reserve->full_j, 0);
    double open_w = lesser(bot_effort_w(agent, effort + bot->effort),
                           1.05 * reserve->critical_w + spare_j / 25);
    /* While the last leader still gives shelter, the same watts would be a surge. */
    const Road *road = &agent->contest->bunch->road;
    Load open = rider_load(rider, road, 1), sheltered = rider_load(rider, road, rider->drag_factor);
    double saved_w = physics_power_w(&open, rider->speed_mps, 0) -
                     physics_power_w(&sheltered, rider->speed_mps, 0);
    plan_to_lead(agent, greater(open_w - saved_w, 0));
    if (rider->group.place > 0) /* goes by whoever has eased or been caught, without slowing */
        bot->plan.line =
            (Line){SWARM_JOINING, rider->speed_mps + (rider->led_s > 4 ? 1.2 : 0.5), FAR_M};
    bool is_spent = spare_j == 0 && rider->led_s > 3;
    return bot_now(agent) < bot->action_end_tick && !is_spent ? BT_RUNNING : BT_SUCCESS;
}

BtStatus pull(BtAgent *agent, bool starting)
{
    (void)starting;
    return lead(agent, working_effort(agent), 0.35);
}

BtStatus chase(BtAgent *agent, bool starting)
{
    (void)starting;
    return lead(agent, chasing_effort(agent), is_finale(agent) ? 0.1 : 0.28);
}

/* In a line, all the way to the back; in a bunch, only until it has swallowed the rider. */
BtStatus swing_off(BtAgent *agent, bool starting)
{
    const Rider *rider = agent->rider;
    const Group *group = &rider->group;
    double speed_mps = group->speed_mps - clamp(0.35 * group->to_tail_m, 0.6, 1.7);
    /* Slowing before it is out of the line would make everyone behind it brake. */
    if (group->behind_pacer_m < 0 && fabs(rider->offset_m - group->line_m) < ELBOW_ROOM_M)
        speed_mps = group->speed_mps;
    else if (group->behind_pacer_m < 0 && group->size > PACELINE_MAX)
        speed_mps = group->speed_mps - 0.27;
    Plan *plan = &agent->bot->plan;
    plan_for_speed(agent, speed_mps, lasting_power_w(agent, 100),
                   (Line){SWARM_YIELDING, speed_mps, FAR_M});
    plan->yields = true;
    /* Until someone comes through, there is no speed to ease from but the bot's own. */
    if (is_on_front(agent))
        plan->least_w = plan->most_w = bot_effort_w(agent, 0.85);
    BtStatus status =
        keep_on(agent, starting, is_finale(agent) ? 6 : 22, is_finale(agent) ? 8 : 26);
    return group->to_tail_m == 0 || group->behind_pacer_m > SWALLOWED_M ? BT_SUCCESS : status;
}
