#include "server/bots/plans.h"

#include "common/base/maths.h"

#include <math.h>

enum { PACELINE_MAX = 8 };

static const double LOST_WHEEL_M = 3;

Plan plan_on_power(const BtAgent *agent, double power_w)
{
    Line line = {LINE_SHELTER, agent->rider->speed_mps + 0.5, FAR_M};
    return (Plan){SPEED_MAX_MPS, power_w, line, .sets_pace = true};
}

Plan plan_to_pass(const BtAgent *agent, double surplus_mps, double most_w)
{
    const Rider *rider = agent->rider;
    double speed_mps = rider->group.speed_mps + surplus_mps;
    return (Plan){speed_mps, most_w, {LINE_PASS, speed_mps, FAR_M}, .sets_pace = true};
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

Plan plan_to_follow(const BtAgent *agent, double most_w)
{
    const Group *group = &agent->rider->group;
    if (group->behind_pacer_m > 0 && group->next_gap_m > LOST_WHEEL_M &&
        group->next_gap_m < FAR_M) {
        double speed_mps = group->next_mps + lesser(0.2 * group->next_gap_m, 1.5);
        return (Plan){speed_mps, most_w, {LINE_SHELTER, speed_mps, FAR_M}, .sets_pace = true};
    }
    double spread = spread_m(agent);
    Line line = {LINE_SHELTER, group->speed_mps, spread};
    return (Plan){following_speed_mps(agent, spread), most_w, line, .sets_pace = true};
}

Plan plan_to_swing_off(const BtAgent *agent, double most_w)
{
    const Group *group = &agent->rider->group;
    double speed_mps = group->speed_mps - 0.7;
    /* Until someone comes through, there is no speed to ease from but the bot's own. */
    return (Plan){group->pacer == agent->index ? SPEED_MAX_MPS : speed_mps,
                  most_w,
                  {LINE_YIELD, speed_mps, FAR_M}};
}
