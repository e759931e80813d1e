/* How a bot races: conditions, actions and, at the end, the tree that orders them. An action only
 * writes the plan. To add a tactic, write its condition and action, and give it a line there. */
#include "server/bots/racer.h"

#include "common/base/maths.h"
#include "server/bots/bot.h"
#include "server/sim/steering.h"

#include <math.h>

enum { OBSERVE_PERIOD = TICK_HZ / 5, CLIMB_LINE_PERIOD = TICK_HZ / 2, PACELINE_MAX = 8 };

static const double GRID_S = 12;
static const double OPENING_S = 45; /* ridden gently, so that a slow starter gets on */
static const double FINALE_S = 100;
static const double CLIMB_GRADE = 0.03;
static const double TIRED_SHARE = 0.3; /* of the reserve */
static const double HOLDING_ON_S = 25; /* a wheel is worth spending the reserve this fast */
static const double LOST_WHEEL_M = 3;
static const double CHASE_RANGE_M = 1000;
static const double ATTACK_REST_S = 180;

/* Helpers */

static double race_time_s(const BtAgent *agent)
{
    return agent->bunch->tick * TICK_S;
}

static uint32_t ticks_from_now(const BtAgent *agent, double duration_s)
{
    return agent->bunch->tick + (uint32_t)(duration_s * TICK_HZ);
}

/* Runs for a time that is drawn when the action starts. */
static BtStatus keep_on(BtAgent *agent, bool starting, double least_s, double most_s)
{
    Bot *bot = agent->bot;
    if (starting)
        bot->action_end_tick = ticks_from_now(agent, random_between(&bot->random, least_s, most_s));
    return agent->bunch->tick < bot->action_end_tick ? BT_RUNNING : BT_SUCCESS;
}

/* Hard, but lasting: the reserve is spread over `horizon_s`, or over what is left of the race. */
static double own_pace_w(const BtAgent *agent, double horizon_s)
{
    return reserve_power_w(&agent->rider->reserve,
                           lesser(horizon_s, agent->bot->outlook.left_s + 20));
}

static Plan plan_on_power(const BtAgent *agent, double power_w)
{
    Line line = {LINE_SHELTER, agent->rider->speed_mps + 0.5, FAR_M};
    return (Plan){SPEED_MAX_MPS, power_w, line, .sets_pace = true};
}

static Plan plan_to_pass(const BtAgent *agent, double surplus_mps, double power_w)
{
    const Rider *rider = agent->rider;
    double speed_mps = rider->group.speed_mps + surplus_mps;
    return (Plan){speed_mps, power_w, {LINE_PASS, speed_mps, FAR_M}, .sets_pace = true};
}

/* Left alone, a bunch spreads from kerb to kerb. This gives it the shape of an arrowhead, which
 * narrows to a line as the pace rises. */
static double spread_m(const BtAgent *agent)
{
    const Group *group = &agent->rider->group;
    double widening = clamp(0.5 * (1.25 - agent->bot->outlook.pace_share), 0.01, 0.3);
    if (group->size <= PACELINE_MAX)
        widening = 0;
    double echelon = fabsf(agent->rider->stretch->crosswind_mps) / greater(group->speed_mps, 5);
    return 0.4 + greater(group->behind_pacer_m, 0) * (widening + echelon);
}

/* Conditions */

static bool is_tired(const BtAgent *agent)
{
    return reserve_share(&agent->rider->reserve) < TIRED_SHARE;
}

static bool line_is_in_reach(const BtAgent *agent)
{
    return agent->bot->outlook.left_s < agent->bot->sprint_s;
}

static bool is_leaving_grid(const BtAgent *agent)
{
    return race_time_s(agent) < GRID_S;
}

static bool is_finale(const BtAgent *agent)
{
    return agent->bot->outlook.left_s < FINALE_S;
}

static bool is_climbing(const BtAgent *agent)
{
    return agent->bot->outlook.grade > CLIMB_GRADE;
}

static bool is_alone(const BtAgent *agent)
{
    return agent->rider->group.size == 1;
}

static bool is_on_front(const BtAgent *agent)
{
    return agent->rider->group.pacer == agent->index;
}

static bool has_lost_wheel(const BtAgent *agent)
{
    const Group *group = &agent->rider->group;
    return group->behind_pacer_m > 0 && group->next_gap_m > LOST_WHEEL_M &&
           group->next_gap_m < FAR_M;
}

static bool wheel_is_fading(const BtAgent *agent)
{
    return agent->bot->outlook.wheel_is_fading && !is_tired(agent);
}

static bool has_legs(const BtAgent *agent)
{
    return reserve_share(&agent->rider->reserve) > 0.6 && race_time_s(agent) > OPENING_S;
}

static bool pace_is_slack(const BtAgent *agent)
{
    const Rider *rider = agent->rider;
    return rider->group.place == 1 && rider->group.behind_pacer_m > 0 &&
           agent->bot->outlook.pace_share < (has_legs(agent) ? 1 : 0.75);
}

static bool is_badly_placed(const BtAgent *agent)
{
    return is_finale(agent) && has_legs(agent) && agent->rider->group.behind_pacer_m > 12;
}

static bool attack_could_work(const BtAgent *agent)
{
    const Rider *rider = agent->rider;
    return agent->bunch->tick >= agent->bot->next_attack_tick &&
           race_time_s(agent) > 2 * OPENING_S && reserve_share(&rider->reserve) > 0.7 &&
           rider->group.behind_pacer_m < 20 && agent->bot->outlook.pace_share < 1.3 &&
           rider->stretch->limit_mps > rider->speed_mps + 3;
}

static bool means_to_attack(const BtAgent *agent)
{
    return agent->bot->means_to_attack;
}

/* Actions */

static bool is_letting_go(const Rider *rider)
{
    const Group *group = &rider->group;
    return group->behind_pacer_m > 0 && group->next_gap_m > LOST_WHEEL_M &&
           group->next_gap_m < FAR_M && rider->speed_mps < group->next_mps;
}

static BtStatus observe(BtAgent *agent, bool starting)
{
    (void)starting;
    const Bunch *bunch = agent->bunch;
    if (bunch->tick > 0 && !rider_is_due(agent->index, bunch->tick, OBSERVE_PERIOD))
        return BT_SUCCESS;
    const Rider *rider = agent->rider;
    Outlook *outlook = &agent->bot->outlook;
    Load open = rider_load(rider, &bunch->road, 1);
    outlook->left_s = (agent->finish_m - rider->distance_m) / greater(rider->speed_mps, 1);
    double pace_w =
        physics_power_w(&open, rider->group.speed_mps, greater(rider->group.acceleration_mps2, 0));
    if (rider->stretch->limit_mps > rider->speed_mps + 2) /* a bend says nothing of the pace */
        outlook->pace_share = lerp(outlook->pace_share, pace_w / rider->reserve.critical_w, 0.05);
    outlook->grade = lerp(outlook->grade, rider->stretch->grade, 0.05);
    outlook->wheel_is_fading =
        rider->room.wheel_gap_m < LOST_WHEEL_M && is_letting_go(&bunch->riders[rider->room.wheel]);
    return BT_SUCCESS;
}

static BtStatus sprint(BtAgent *agent, bool starting)
{
    (void)starting;
    const Rider *rider = agent->rider;
    double power_w = reserve_power_w(&rider->reserve, agent->bot->outlook.left_s + 1);
    Line line = {LINE_PASS, rider->speed_mps + 2, FAR_M, .insist = true};
    agent->bot->plan = (Plan){SPEED_MAX_MPS, power_w, line, .sets_pace = true};
    return BT_RUNNING;
}

static BtStatus leave_grid(BtAgent *agent, bool starting)
{
    (void)starting;
    /* The front row goes off easily, and the grid rolls away in one piece. */
    double effort = agent->rider->room.wheel < 0 ? 0.8 : 1.1;
    agent->bot->plan = plan_on_power(agent, effort * agent->rider->reserve.critical_w);
    return BT_RUNNING;
}

/* Shelter is worth little uphill, and matching the leader would hide who is stronger. */
static BtStatus climb(BtAgent *agent, bool starting)
{
    Plan *plan = &agent->bot->plan;
    Line line = plan->line;
    *plan = plan_on_power(agent, own_pace_w(agent, 400) - 0.03 * agent->rider->reserve.critical_w);
    if (starting || rider_is_due(agent->index, agent->bunch->tick, CLIMB_LINE_PERIOD))
        line = steering_line_for_power(agent->rider, &agent->bunch->road, plan->power_w);
    plan->line = line;
    plan->line.insist = false;
    return BT_RUNNING;
}

static BtStatus ride_alone(BtAgent *agent, bool starting)
{
    (void)starting;
    agent->bot->plan = plan_on_power(agent, own_pace_w(agent, FAR_M));
    return BT_RUNNING;
}

static BtStatus pull(BtAgent *agent, bool starting)
{
    Bot *bot = agent->bot;
    const Rider *rider = agent->rider;
    if (starting)
        bot->effort = random_between(&bot->random, 1.05, 1.22) -
                      (rider->group.size <= PACELINE_MAX ? 0.05 : 0);
    double effort = bot->effort;
    if (is_finale(agent))
        effort += 0.3;
    else if (race_time_s(agent) < OPENING_S)
        effort = 1;
    else if (rider->group.chase_m < CHASE_RANGE_M)
        effort += 0.1;
    bot->plan = plan_on_power(
        agent, lesser(effort * rider->reserve.critical_w, reserve_power_w(&rider->reserve, 60)));
    if (rider->group.place > 0) /* goes by those who have been caught, without slowing */
        bot->plan.line = (Line){LINE_PASS, rider->speed_mps + 0.5, FAR_M};
    BtStatus status = keep_on(agent, starting, 20, 45);
    return is_tired(agent) && !is_finale(agent) ? BT_SUCCESS : status;
}

static BtStatus swing_off(BtAgent *agent, bool starting)
{
    const Rider *rider = agent->rider;
    double speed_mps = rider->group.speed_mps - 0.7;
    Line line = {LINE_YIELD, speed_mps, FAR_M};
    /* Until someone comes through, there is no speed to ease from but the bot's own. */
    agent->bot->plan = (Plan){is_on_front(agent) ? SPEED_MAX_MPS : speed_mps,
                              0.9 * rider->reserve.critical_w, line};
    BtStatus status = keep_on(agent, starting, 7, 9);
    return rider->group.place == rider->group.size - 1 ? BT_SUCCESS : status;
}

static BtStatus close_gap(BtAgent *agent, bool starting)
{
    (void)starting;
    const Rider *rider = agent->rider;
    double speed_mps = rider->group.next_mps + lesser(0.2 * rider->group.next_gap_m, 1.5);
    agent->bot->plan = (Plan){speed_mps,
                              own_pace_w(agent, HOLDING_ON_S),
                              {LINE_SHELTER, speed_mps, FAR_M},
                              .sets_pace = true};
    return BT_RUNNING;
}

static double following_speed_mps(const BtAgent *agent, double spread)
{
    const Rider *rider = agent->rider;
    const Group *group = &rider->group;
    /* Far back, the front may be in a bend or on a slope that this rider has not reached. */
    double local_mps = group->next_gap_m < FAR_M ? group->next_mps : group->speed_mps;
    double pace_mps = clamp(group->speed_mps, local_mps - 1, local_mps + 1);
    bool in_the_wind = rider->drag_factor > 0.8 && rider->speed_mps > 5;
    if (in_the_wind && fabs(rider->offset_m - group->line_m) > spread)
        return pace_mps - 0.4;
    if (rider->room.wheel_gap_m > 2 * LOST_WHEEL_M)
        return pace_mps + clamp(0.3 * (group->behind_pacer_m - 2.5), -0.4, 0.4);
    double wheel_mps = agent->bunch->riders[rider->room.wheel].speed_mps;
    double excess_m = rider->room.wheel_gap_m - rider_safe_gap_m(rider->speed_mps) - 0.3;
    return lesser((wheel_mps + pace_mps) / 2 + 0.3 * excess_m, pace_mps + 0.6);
}

static BtStatus follow(BtAgent *agent, bool starting)
{
    double spread = spread_m(agent);
    Line line = {LINE_SHELTER, agent->rider->group.speed_mps, spread};
    agent->bot->plan = (Plan){following_speed_mps(agent, spread), own_pace_w(agent, HOLDING_ON_S),
                              line, .sets_pace = true};
    return keep_on(agent, starting, 15, 45);
}

static BtStatus overtake(BtAgent *agent, bool starting)
{
    agent->bot->plan = plan_to_pass(agent, 1, own_pace_w(agent, 45));
    BtStatus status = keep_on(agent, starting, 6, 14);
    return agent->rider->group.behind_pacer_m < 3 || is_tired(agent) ? BT_SUCCESS : status;
}

static BtStatus come_through(BtAgent *agent, bool starting)
{
    agent->bot->plan = plan_to_pass(agent, 0.8, own_pace_w(agent, 90));
    return keep_on(agent, starting, 10, 12);
}

/* The attack itself sits higher in the tree, so that reaching the front does not end it. */
static BtStatus decide_to_attack(BtAgent *agent, bool starting)
{
    (void)starting;
    agent->bot->means_to_attack = true;
    return BT_SUCCESS;
}

static void rest_from_attacking(BtAgent *agent)
{
    agent->bot->means_to_attack = false;
    agent->bot->next_attack_tick = ticks_from_now(agent, ATTACK_REST_S);
}

static BtStatus attack(BtAgent *agent, bool starting)
{
    agent->bot->plan = plan_to_pass(agent, 4, own_pace_w(agent, 35));
    agent->bot->plan.sets_pace = false;
    if (keep_on(agent, starting, 18, 28) == BT_RUNNING)
        return BT_RUNNING;
    rest_from_attacking(agent);
    return BT_SUCCESS;
}

/* clang-format off */
static const BtNode RACER = BT_PARALLEL(NULL,
    BT_DO(observe),
    BT_SELECTOR(NULL,
        BT_SEQUENCE("finish", BT_IF(line_is_in_reach), BT_DO(sprint)),
        BT_WHILE(is_leaving_grid, BT_DO(leave_grid)),
        BT_WHILE(is_climbing, BT_DO(climb)),
        BT_SEQUENCE("break", BT_IF(means_to_attack), BT_DO_OR_HALT(attack, rest_from_attacking)),
        BT_WHILE(is_alone, BT_DO(ride_alone)),
        BT_SEQUENCE("turn", BT_WHILE(is_on_front, BT_DO(pull)), BT_DO(swing_off)),
        BT_SEQUENCE("turn", BT_IF(pace_is_slack), BT_DO(come_through)),
        BT_SEQUENCE("bridge", BT_IF(wheel_is_fading), BT_DO(overtake)),
        BT_WHILE(has_lost_wheel, BT_DO(close_gap)),
        BT_SEQUENCE("position", BT_IF(is_badly_placed), BT_DO(overtake)),
        BT_SEQUENCE("bunch",
            BT_DO(follow),
            BT_RANDOM(NULL, BT_WEIGHTS(70, 27, 3),
                BT_DO(follow),
                BT_SEQUENCE(NULL, BT_IF(has_legs), BT_DO(overtake)),
                BT_SEQUENCE(NULL, BT_IF(attack_could_work), BT_DO(decide_to_attack))))));
/* clang-format on */

const BtNode *racer_tree(void)
{
    return &RACER;
}
