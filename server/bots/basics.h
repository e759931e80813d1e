/* The nodes that the paper's tree and the racer's both use, and the plans that actions share. */
#pragma once

#include "server/bots/bot.h"

/* Observing; they refresh the outlook, and always succeed. */
BtStatus path(BtAgent *agent, bool starting);
BtStatus eyes(BtAgent *agent, bool starting);

/* A water point is within 100 m, and energy is short. */
bool is_thirsty(const BtAgent *agent);

/* Of the tail of the bot's group over the person in the contest. */
double lead_over_awaited_s(const BtAgent *agent);
/* For training. They adjust the plan that the rest of the tree has made. */
bool awaits_somebody(const BtAgent *agent);
bool is_far_ahead(const BtAgent *agent);
BtStatus wait_up(BtAgent *agent, bool starting);
bool is_being_caught(const BtAgent *agent);
BtStatus lift_pace(BtAgent *agent, bool starting);

/* clang-format off */
#define KEEP_CLOSE                                                                                 \
    BT_MAYBE(BT_WHILE(awaits_somebody, BT_SELECTOR(NULL,                                           \
        BT_WHILE(is_far_ahead, BT_DO(wait_up)),                                                    \
        BT_WHILE(is_being_caught, BT_DO(lift_pace)))))
/* clang-format on */

/* Both replace the bot's plan. They write it in place and field by field: gcc clears a whole
 * struct with a slow string instruction, and building it elsewhere stalls a tick. */
static inline void plan_for_speed(BtAgent *agent, double speed_mps, double most_w, LineChoice line)
{
    Plan *plan = &agent->bot->plan;
    plan->speed_mps = speed_mps;
    plan->least_w = 0;
    plan->most_w = most_w;
    plan->line = (LineChoice){line.state, line.speed_mps, line.spread_m, line.insist};
    plan->brake_to_mps = SPEED_MAX_MPS;
    plan->yields = plan->pull_over = false;
}

static inline void plan_for_power(BtAgent *agent, double power_w, LineChoice line)
{
    plan_for_speed(agent, 0, power_w, line);
    agent->bot->plan.least_w = power_w;
}

void plan_limit(Plan *plan, double most_w);
/* The line that a person would be given at this power, worked out afresh twice a second. */
LineChoice line_for_power(const BtAgent *agent, double power_w, bool starting);
/* Runs for a time that is drawn when the action starts. */
BtStatus keep_on(BtAgent *agent, bool starting, double least_s, double most_s);
