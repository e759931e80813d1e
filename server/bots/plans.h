/* The ways of riding that tactics are made of. Any tree may use them. */
#pragma once

#include "server/bots/bot.h"

/* Steady watts, on a wheel if there is one. */
Plan plan_on_power(const BtAgent *agent, double power_w);
/* Holds a place in the group, and closes a gap that opens, on at most `most_w`. */
Plan plan_to_follow(const BtAgent *agent, double most_w);
/* Goes up the outside, this much faster than the group. */
Plan plan_to_pass(const BtAgent *agent, double surplus_mps, double most_w);
/* Leaves the front, and drifts back beside the others. */
Plan plan_to_swing_off(const BtAgent *agent, double most_w);
