/* A bot: a behaviour tree that makes a plan, and legs that turn the plan into watts. It sets the
 * same controls as a person does. */
#pragma once

#include "server/bots/character.h"
#include "server/bots/model.h"
#include "server/bots/outlook.h"
#include "server/bots/teams.h"
#include "server/bots/tree.h"

/* The bot rides the watts that this speed takes, between the two powers, and without having to
 * brake. */
typedef struct {
    double speed_mps;
    double least_w, most_w;
    LineChoice line;
    bool yields; /* the group should not take its pace from this rider */
    double brake_to_mps;
    bool pull_over;
} Plan;

/* Drawn once, so that no two bots of a character are quite alike. */
typedef struct {
    double reaction_s;
    double sprint_s;      /* how long before the line it likes to go */
    double late_attack_s; /* the same for an attack; 0 if it waits for the sprint */
    double nerve;         /* how large a lead it allows a break; 1 is about right */
} Habits;

typedef struct {
    const Model *model;
    const Character *character;
    Habits habits;
    Random random;
    double base_w;   /* critical power when fresh; P0 in the paper */
    double sprint_w; /* the most that these legs can give */
    double body_kg;  /* without the bike */
    double strength; /* its W/kg over that of an ordinary rider in its race */

    uint32_t start_tick;
    Energy energy;
    int drinks;
    double noise; /* a factor near 1 */
    double dice;  /* from 0 to 1, thrown each second, for conditions that take a chance */

    BtMemory memory;
    Outlook outlook;
    Plan plan;

    /* What the running actions keep between ticks */
    uint32_t action_end_tick, stop_end_tick;
    uint32_t lapse_end_tick; /* until then, it does not notice that the pace has gone up */
    uint32_t rested_at_tick; /* no attack before this */
    uint32_t answered_tick;  /* outlook.reacts_at_tick of the last attack that it weighed up */
    double effort;           /* a share of critical power */
    double keep_j;           /* of the reserve, for later */
    double stop_m;
    int quarry;    /* the rider whose wheel it wants */
    double line_m; /* the prime that it is sprinting for */
    double whim_s; /* how much earlier than usual it will go for the next */
    Orders orders;
} Bot;

struct BtAgent {
    Bot *bot;
    Rider *rider;
    int index; /* of the rider */
    const Contest *contest;
};

typedef struct {
    RiderModel model;
    CharacterKind character;
    double sprint_w, body_kg;
} BotKind;

void bot_init(Bot *bot, const Rider *rider, BotKind kind, Random random);
/* For one that takes up a race after `time_s` at this mean share of its threshold. */
void bot_take_up(Bot *bot, double time_s, double mean_effort);
/* Ticks the tree. No tree reads another rider's controls, so many bots may plan before any pedals,
 * and the processor then works out the watts of several at once. */
void bot_plan(const BtTree *tree, BtAgent *agent);
/* Sets their riders' controls. They are all of one contest. */
void bots_pedal(const BtAgent *agents, int count);
/* Both, for one bot. */
void bot_step(const BtTree *tree, BtAgent *agent);
/* The watts of an effort that the bot chooses, with its band and its incentives. */
double bot_effort_w(const BtAgent *agent, double effort);
double bot_cadence_rpm(const Rider *rider);

/* Whether its team wants it to leave the work to others. */
static inline bool bot_sits_on(const Bot *bot)
{
    return bot->orders.has_mate_ahead || bot->orders.duty == DUTY_SIT_IN ||
           bot->orders.duty == DUTY_BE_LED_OUT;
}

static inline uint32_t bot_now(const BtAgent *agent)
{
    return agent->contest->bunch->tick;
}

static inline uint32_t bot_after(const BtAgent *agent, double duration_s)
{
    return bot_now(agent) + (uint32_t)(duration_s * TICK_HZ);
}
