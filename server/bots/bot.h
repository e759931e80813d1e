/* A bot: a behaviour tree that makes a plan, and legs that turn the plan into watts. It sets the
 * same controls as a person does, and its critical power bounds every effort. */
#pragma once

#include "server/bots/tree.h"
#include "server/sim/bunch.h"

typedef struct {
    double speed_mps; /* to aim for; SPEED_MAX_MPS rides on power alone */
    double power_w;   /* the most to spend on it */
    Line line;
    bool sets_pace;
} Plan;

/* What a bot has noticed. Refreshed five times a second. */
typedef struct {
    double left_s;        /* to the finish */
    double pace_share;    /* the group's pace in the open wind, as a share of critical power */
    double grade;         /* of the last few seconds */
    bool wheel_is_fading; /* the rider in front is letting a gap open */
} Outlook;

typedef struct {
    Random random;
    double sprint_w; /* the most that these legs can give */
    double sprint_s; /* how long before the line it likes to go */
    BtMemory memory;
    Outlook outlook;
    Plan plan;
    uint32_t action_end_tick; /* of whichever timed action is running */
    uint32_t next_attack_tick;
    bool means_to_attack;
    double effort; /* of the running action, as a share of critical power */
} Bot;

struct BtAgent {
    Bot *bot;
    Rider *rider;
    int index; /* of the rider */
    const Bunch *bunch;
    double finish_m;
};

/* Draws a bot's temperament and gives its rider a reserve to match. */
void bot_init(Bot *bot, Rider *rider, Random random);
/* Ticks the tree and sets the rider's controls. */
void bot_step(const BtTree *tree, BtAgent *agent);
double bot_cadence_rpm(const Rider *rider);
