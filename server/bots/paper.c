/* The paper describes its tree in prose. Every branch runs on every tick: `forward` starts from an
 * effort of 1, and each of the others multiplies it. */
#include "server/bots/paper.h"

#include "common/base/maths.h"
#include "server/bots/basics.h"

#include <math.h>

static const double CHASE_S = 20, BETWEEN_CHASES_S = 60;
static const double TRACK_EFFORT = 1.5, TRACK_POWER_MAX_W = 600;
static const double STOP_S = 8, STOP_BRAKING_MPS2 = 3, PULLING_OVER_M = 35;
static const double SPRINT_M = 300;

static BtStatus ride_at(BtAgent *agent, double effort)
{
    Bot *bot = agent->bot;
    bot->effort = effort;
    bot->plan.least_w = bot->plan.most_w = bot_effort_w(agent, effort);
    return BT_RUNNING;
}

static BtStatus scale_effort(BtAgent *agent, double factor)
{
    return ride_at(agent, factor * agent->bot->effort);
}

/* An action that only multiplies the effort. */
#define EFFORT_NODE(name, factor)                                                                  \
    static BtStatus name(BtAgent *agent, bool starting)                                            \
    {                                                                                              \
        (void)starting;                                                                            \
        return scale_effort(agent, factor);                                                        \
    }

EFFORT_NODE(accelerate, 1.03)
EFFORT_NODE(decelerate, 0.9)
EFFORT_NODE(bends, 0.85)
EFFORT_NODE(straight, 1.3)
EFFORT_NODE(velodrome, lesser(TRACK_EFFORT, TRACK_POWER_MAX_W / agent->bot->base_w))
EFFORT_NODE(hold, 1)
EFFORT_NODE(slow, 1) /* the same rule as `decelerate`, which has already been applied */

static BtStatus forward(BtAgent *agent, bool starting)
{
    plan_for_power(agent, 0, line_for_power(agent, agent->rider->controls.power_w, starting));
    return ride_at(agent, 1);
}

static bool is_past_halfway(const BtAgent *agent)
{
    return agent->bot->outlook.progress > 0.5;
}

static bool is_exhausted(const BtAgent *agent)
{
    return agent->bot->energy.level < ENERGY_LOW;
}

static bool has_energy(const BtAgent *agent)
{
    return !is_exhausted(agent);
}

static bool sees_a_rider(const BtAgent *agent)
{
    return agent->bot->outlook.sees_rider;
}

static bool may_try_again(const BtAgent *agent)
{
    return bot_now(agent) >= agent->bot->rested_at_tick;
}

static BtStatus attempt(BtAgent *agent, bool starting, double factor)
{
    if (starting)
        agent->bot->rested_at_tick = bot_after(agent, BETWEEN_CHASES_S);
    scale_effort(agent, factor);
    return keep_on(agent, starting, CHASE_S, CHASE_S);
}

static BtStatus chase(BtAgent *agent, bool starting)
{
    return attempt(agent, starting, 1.1);
}

static BtStatus give_up(BtAgent *agent, bool starting)
{
    return attempt(agent, starting, 1);
}

static double by_persistence(const BtAgent *agent, int child)
{
    double persistence = agent->bot->character->persistence;
    return child == 0 ? persistence : 1 - persistence;
}

static bool is_on_a_track(const BtAgent *agent)
{
    return agent->contest->book.is_track;
}

static bool is_winding(const BtAgent *agent)
{
    return agent->bot->outlook.shape == ROAD_WINDING;
}

static bool is_long_straight(const BtAgent *agent)
{
    return agent->bot->outlook.shape == ROAD_STRAIGHT;
}

/* A stop is made at the roadside, where it is in nobody's way. */
static BtStatus brake(BtAgent *agent, bool starting)
{
    Bot *bot = agent->bot;
    const Rider *rider = agent->rider;
    if (starting)
        bot->stop_m =
            rider->distance_m + road_book_at(&agent->contest->book, rider->lap_m)->water_m;
    double left_m = greater(bot->stop_m - rider->distance_m, 0);
    bot->plan.brake_to_mps = sqrt(2 * STOP_BRAKING_MPS2 * left_m);
    bot->plan.pull_over = left_m < PULLING_OVER_M;
    return left_m == 0 && rider->speed_mps == 0 ? BT_SUCCESS : BT_RUNNING;
}

static BtStatus stop(BtAgent *agent, bool starting)
{
    Bot *bot = agent->bot;
    if (starting) {
        bot->stop_end_tick = bot_after(agent, STOP_S);
        bot->drinks++;
    }
    energy_drink(&bot->energy, &bot->model->energy);
    bot->plan.brake_to_mps = 0;
    bot->plan.pull_over = true;
    return bot_now(agent) < bot->stop_end_tick ? BT_RUNNING : BT_SUCCESS;
}

static bool sees_the_line(const BtAgent *agent)
{
    const Contest *contest = agent->contest;
    const Rider *rider = agent->rider;
    double left_m = contest->finish_m - rider->distance_m;
    if (contest->end_tick)
        left_m = lesser(left_m, agent->bot->outlook.left_s * greater(rider->speed_mps, 5));
    return left_m < SPRINT_M;
}

static BtStatus sprint(BtAgent *agent, bool starting)
{
    (void)starting;
    return ride_at(agent, 2.5);
}

/* clang-format off */
static const BtNode PAPER = BT_PARALLEL(NULL,
    BT_PARALLEL("observe", BT_DO(path), BT_DO(eyes)),
    BT_PARALLEL("move",
        BT_DO(forward),
        BT_MAYBE(BT_WHILE(is_past_halfway, BT_DO(accelerate))),
        BT_MAYBE(BT_WHILE(is_exhausted, BT_DO(decelerate)))),
    BT_MAYBE(BT_WHILE(sees_a_rider, BT_SEQUENCE("overtake",
        BT_IF(may_try_again),
        BT_SELECTOR(NULL,
            BT_WHILE(has_energy, BT_DO(chase)),
            BT_RANDOM_BY("fatigue", by_persistence, BT_DO(chase), BT_DO(give_up)))))),
    BT_PARALLEL(NULL,
        BT_MAYBE(BT_SELECTOR("road",
            BT_WHILE(is_on_a_track, BT_DO(velodrome)),
            BT_WHILE(is_winding, BT_DO(bends)),
            BT_WHILE(is_long_straight, BT_DO(straight)))),
        BT_SELECTOR("energy",
            BT_SEQUENCE("drink", BT_IF(is_thirsty), BT_DO(brake), BT_DO(stop)),
            BT_WHILE(is_exhausted, BT_DO(slow)),
            BT_DO(hold))),
    BT_MAYBE(BT_SEQUENCE(NULL, BT_IF(sees_the_line), BT_DO(sprint))),
    KEEP_CLOSE);
/* clang-format on */

const BtNode *paper_tree(void)
{
    return &PAPER;
}
