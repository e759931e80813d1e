/* Chances here are per second, because Bot.dice is drawn once a second. */
#include "server/bots/judgement.h"

#include "common/base/maths.h"
#include "server/bots/line_sprints.h"

static const double GRID_S = 12;
static const double OPENING_S = 60; /* ridden gently, so that a slow starter gets on */
static const double FINALE_S = 110, PRIME_S = 15, SHORT_RACE_S = 720;
static const double TIRED_SHARE = 0.25, FRESH_SHARE = 0.6; /* of the reserve */
/* A chasing bunch gains about this many seconds each second, and aims to catch a break before the
 * finale. */
static const double ROPE = 0.04, HOPELESS = 0.2;
static const double USUAL_BUNCH = 24; /* a bunch of this size gives a small break that much */
static const double FOLLOWERS = 12;   /* of a bunch, who would even think of going too */
static const double TEMPO_HILL_S = 300, LAST_HILL_S = 240, SUMMIT_FINISH_S = 30, COMMITTED_S = 400;
static const double KICK_FROM_THE_WHEELS_S = 14, FAST_FINISHER = 1.05;
static const double LINE_COMING_S = 240;
static const double HELPS_FROM_S = 240; /* a team's helpers attack no more */
static const int IN_THE_RUNNING = 5, ENOUGH_UP_THE_ROAD = 3;

static double race_time_s(const BtAgent *agent)
{
    return bot_now(agent) * TICK_S;
}

static double reserve(const BtAgent *agent)
{
    return reserve_share(&agent->rider->reserve);
}

static bool attacker_is_a_mate(const BtAgent *agent)
{
    const Bot *bot = agent->bot;
    return bot->orders.squad && bot->outlook.attacker >= 0 &&
           teams_orders(agent->contest->teams, bot->outlook.attacker)->squad == bot->orders.squad;
}

/* One that scores, before the finish. */
static bool a_line_is_coming(const BtAgent *agent)
{
    return (agent->contest->primes_score && time_to_prime_s(agent) < LINE_COMING_S) ||
           (agent->contest->perils && time_to_cut_s(agent) < LINE_COMING_S);
}

bool is_leaving_grid(const BtAgent *agent)
{
    double ridden_s = (bot_now(agent) - agent->bot->start_tick) * TICK_S;
    return ridden_s < GRID_S || (ridden_s < 2 * GRID_S && is_short_race(agent));
}

bool is_finale(const BtAgent *agent)
{
    return agent->bot->outlook.left_s < FINALE_S;
}

bool must_answer_sprint(const BtAgent *agent)
{
    const Bot *bot = agent->bot;
    double too_early_s = !group_is_bunch(&agent->rider->group) ? 58 : 30;
    return bot->outlook.left_s < too_early_s && bot->outlook.sprint_on_s > bot->habits.reaction_s;
}

bool line_is_in_reach(const BtAgent *agent)
{
    const Group *group = &agent->rider->group;
    if (group_is_bunch(group) && agent->bot->character->sprint < FAST_FINISHER &&
        group->riders_ahead + group->place >= IN_THE_RUNNING)
        return agent->bot->outlook.left_s < KICK_FROM_THE_WHEELS_S;
    /* The more of the effort goes into the air, the longer a wheel is worth waiting on. */
    double early = clamp(1.2 - 0.1 * (agent->bot->outlook.air_share - 1), 0.65, 1.4);
    return agent->bot->outlook.left_s < early * agent->bot->habits.sprint_s ||
           must_answer_sprint(agent);
}

/* Sprints are for those with a kick, and summits for those with an engine; the bolder half try. */
bool wants_the_prime(const BtAgent *agent)
{
    const TimingLines *primes = &agent->contest->primes;
    const Rider *rider = agent->rider;
    const Character *character = agent->bot->character;
    for (const TimingLine *line = primes->items; line < primes->items + primes->count; line++) {
        double ahead_m = line->distance_m - rider->distance_m;
        if (ahead_m > 0)
            return ahead_m < PRIME_S * rider->speed_mps && !agent->contest->primes_score &&
                   agent->bot->habits.nerve > 1 &&
                   (line->kind == LINE_SPRINT ? character->sprint : character->threshold) >= 1 &&
                   rider->group.riders_ahead == 0 && rider->group.size > 1 &&
                   rider->group.behind_pacer_m < 15 && reserve(agent) > 0.45 && !is_finale(agent);
    }
    return false;
}

bool is_short_race(const BtAgent *agent)
{
    const Contest *contest = agent->contest;
    return (contest->end_tick ? contest->end_tick * TICK_S : contest->finish_s) < SHORT_RACE_S;
}

bool is_on_last_hill(const BtAgent *agent)
{
    const Outlook *outlook = &agent->bot->outlook;
    return outlook->foot_s == 0 &&
           outlook->left_s - outlook->top_s < LAST_HILL_S * outlook->slowness;
}

/* At its own pace. A bunch takes a short hill together, unless the line is at the top. */
bool is_climbing(const BtAgent *agent)
{
    const Outlook *outlook = &agent->bot->outlook;
    return outlook->foot_s == 0 &&
           (!group_is_bunch(&agent->rider->group) || outlook->top_s > TEMPO_HILL_S ||
            agent->contest->book.has_long_climb ||
            outlook->left_s - outlook->top_s < SUMMIT_FINISH_S);
}

bool is_tired(const BtAgent *agent)
{
    return reserve(agent) < TIRED_SHARE;
}

bool has_legs(const BtAgent *agent)
{
    return reserve(agent) > FRESH_SHARE;
}

/* Alone */

bool is_alone(const BtAgent *agent)
{
    return agent->rider->group.size == 1;
}

/* A group is about to catch the bot, and joining it beats riding on alone. */
bool is_beaten(const BtAgent *agent)
{
    const Outlook *outlook = &agent->bot->outlook;
    return agent->rider->group.size_behind > 1 && outlook->behind_s < 4 && outlook->left_s > 200 &&
           !has_legs(agent) && outlook->ahead_s > outlook->behind_s;
}

bool can_get_on(const BtAgent *agent)
{
    return agent->bot->outlook.ahead_s < 12 * reserve(agent) && !agent->bot->orders.has_mate_ahead;
}

/* In a group */

bool is_on_front(const BtAgent *agent)
{
    return agent->rider->group.pacer == agent->index;
}

bool carries_passengers(const BtAgent *agent)
{
    const Group *group = &agent->rider->group;
    return group->passengers > 0 && !group_is_bunch(group);
}

bool long_climb_is_near(const BtAgent *agent)
{
    const Outlook *outlook = &agent->bot->outlook;
    return outlook->foot_s > 0 && outlook->foot_s < 400 &&
           outlook->top_s - outlook->foot_s > LONG_CLIMB_S;
}

bool is_descending_on_a_hilly_road(const BtAgent *agent)
{
    return agent->contest->book.has_long_climb && agent->rider->stretch->grade < 0 &&
           !long_climb_is_near(agent);
}

/* A break that can smell the line stops looking round, and spends all that it has. */
bool is_committed(const BtAgent *agent)
{
    const Outlook *outlook = &agent->bot->outlook;
    const Group *group = &agent->rider->group;
    return group->riders_ahead == 0 && !group_is_bunch(group) &&
           group->size_behind > PACELINE_MAX && outlook->left_s < COMMITTED_S &&
           outlook->behind_s < 0.1 * outlook->left_s + 6;
}

/* Bends slow a bunch more than they do a break, and a larger break is harder to bring back. A
 * larger bunch has more riders who want it back. */
static double bunchs_rope_share(const BtAgent *agent)
{
    const Group *group = &agent->rider->group;
    double calm = USUAL_BUNCH / clamp(group->size, 16, 28);
    return greater(1 - 4 * agent->contest->book.winding_share, 0.28) * calm * calm /
           (1 + 0.4 * greater(group->riders_ahead - 2, 0));
}

bool must_chase(const BtAgent *agent)
{
    const Outlook *outlook = &agent->bot->outlook;
    const Group *group = &agent->rider->group;
    if (agent->bot->orders.has_mate_ahead || attacker_is_a_mate(agent))
        return false;
    if (agent->bot->orders.is_told_to_chase)
        return true;
    if (group->riders_ahead == 0)
        return is_finale(agent) && agent->bot->outlook.attacker >= 0;
    if (is_descending_on_a_hilly_road(agent)) /* a bunch is no faster downhill, so chase at once */
        return outlook->ahead_s < 30;
    double in_reach_s = HOPELESS * lesser(outlook->left_s, 900) + 5;
    if (a_line_is_coming(agent) && group->riders_ahead < group->size) /* a break would score */
        return outlook->ahead_s < in_reach_s;
    if (group->riders_ahead >= group->size)
        return outlook->ahead_s < lesser(in_reach_s, 30);
    double rope_s = agent->bot->habits.nerve * ROPE * (outlook->left_s - FINALE_S);
    if (group_is_bunch(group))
        rope_s *= bunchs_rope_share(agent);
    return outlook->leaders_s > rope_s && outlook->ahead_s < in_reach_s;
}

bool is_saving_its_legs(const BtAgent *agent)
{
    return agent->bot->outlook.left_s < 240 || agent->bot->outlook.foot_s < 200 ||
           a_line_is_coming(agent);
}

/* Anybody relieves a leader who has slowed, and soonest one who has done a turn. */
bool should_come_through(const BtAgent *agent)
{
    const Rider *rider = agent->rider;
    const Group *group = &rider->group;
    if (group->behind_pacer_m <= 0 || group->behind_pacer_m > 4 || group->attacker >= 0 ||
        bot_sits_on(agent->bot))
        return false;
    const Rider *pacer = &agent->contest->bunch->riders[group->pacer];
    if (rider->standing != pacer->standing + 1 || pacer->led_s < 2 ||
        (rider->stretch->grade < -0.02 && group->speed_mps > 12))
        return false;
    bool is_working =
        !group_is_bunch(group) && !carries_passengers(agent) && !is_saving_its_legs(agent);
    double slack = 0.8;
    if (is_tired(agent) || is_finale(agent))
        slack = 0.65;
    else if (must_chase(agent) && has_legs(agent))
        slack = 1.1;
    else if (is_working && pacer->led_s > 30)
        slack = 1.05;
    else if (has_legs(agent) && pacer->led_s > 50)
        slack = 1.15;
    return agent->bot->outlook.pace_share < slack;
}

bool cannot_hold_on(const BtAgent *agent)
{
    const Rider *rider = agent->rider;
    const Group *group = &rider->group;
    return group->next_gap_m > 1.5 && reserve(agent) < 0.18 && rider->drag_factor < 0.75 &&
           group->to_tail_m > 0 && group->behind_pacer_m > 0 && rider->speed_mps < group->next_mps;
}

bool wheel_is_fading(const BtAgent *agent)
{
    return agent->bot->outlook.wheel_is_fading && !is_tired(agent);
}

bool has_lost_wheel(const BtAgent *agent)
{
    const Group *group = &agent->rider->group;
    return group->behind_pacer_m > 0 && group->next_gap_m > LOST_WHEEL_M &&
           group->next_gap_m < FAR_M;
}

/* Before a sprint or a climb. */
bool is_badly_placed(const BtAgent *agent)
{
    const Outlook *outlook = &agent->bot->outlook;
    const Group *group = &agent->rider->group;
    bool climb_is_near = outlook->foot_s < 60 && outlook->top_s - outlook->foot_s > 30;
    if (!climb_is_near && !is_finale(agent))
        return false;
    double far_back_m = is_finale(agent) ? 7 : 12;
    double chance = group_is_bunch(group) ? 0.04 : 0.2;
    return group->behind_pacer_m > far_back_m && reserve(agent) > 0.75 &&
           agent->bot->dice > 1 - chance && outlook->pace_share < 1.6;
}

double odds_of_moving_up(const BtAgent *agent, int child)
{
    const Bot *bot = agent->bot;
    double odds = bot->character->turn_s / 600;
    if (!group_is_bunch(&agent->rider->group) || !has_legs(agent) || bot->outlook.pace_share > 1.4)
        odds = 0;
    return child ? odds : 1 - odds;
}

/* Attacks */

static bool could_get_clear(const BtAgent *agent)
{
    const Rider *rider = agent->rider;
    const Group *group = &rider->group;
    if (bot_sits_on(agent->bot) ||
        (agent->bot->orders.duty != DUTY_NONE &&
         (agent->bot->orders.is_told_to_chase || agent->bot->outlook.left_s < HELPS_FROM_S)))
        return false;
    return !long_climb_is_near(agent) && bot_now(agent) >= agent->bot->rested_at_tick &&
           race_time_s(agent) > OPENING_S &&
           reserve(agent) > (carries_passengers(agent) ? 0.55 : 0.7) && group->size > 1 &&
           group->behind_pacer_m > 0 && group->behind_pacer_m < 16 &&
           rider->stretch->limit_mps > rider->speed_mps + 4 && rider->stretch->grade > -CLIMB_GRADE;
}

bool wants_to_attack(const BtAgent *agent)
{
    const Bot *bot = agent->bot;
    const Group *group = &agent->rider->group;
    if (group_is_bunch(group) && is_on_last_hill(agent)) /* the bolder climbers will not wait */
        return bot->character->hill_effort >= 0.5 && bot->habits.nerve > 1 &&
               group->riders_ahead < ENOUGH_UP_THE_ROAD && could_get_clear(agent) &&
               (bot->dice < 0.05 || bot->outlook.attacker >= 0);
    if (bot->dice > 0.05 || group->riders_ahead > 0 || a_line_is_coming(agent) ||
        is_finale(agent) || !could_get_clear(agent))
        return false;
    double chance = bot->character->attack_gap_s > 0 ? 1 / bot->character->attack_gap_s : 0;
    if (carries_passengers(agent))
        return bot->dice < 0.008 + 2 * chance;
    if (group->size_behind > group->size) /* a break sticks together */
        return false;
    chance *= bot->outlook.pace_share < 1.25 ? 3 : 0.75;
    return bot->dice < (group_is_bunch(group) ? chance : 0.15 * chance);
}

bool wants_to_bridge(const BtAgent *agent)
{
    const Bot *bot = agent->bot;
    const Group *group = &agent->rider->group;
    double enough = group_is_bunch(group) ? ENOUGH_UP_THE_ROAD : lesser(group->size, 5);
    if (bot->dice > 0.1 || group->riders_ahead >= enough || bot->outlook.ahead_s > 15 ||
        is_finale(agent) || !could_get_clear(agent))
        return false;
    return bot->dice < bot->character->follows * (carries_passengers(agent) ? 0.2 : 0.02);
}

bool wants_a_late_attack(const BtAgent *agent)
{
    const Bot *bot = agent->bot;
    double early_s = bot->outlook.left_s - bot->habits.late_attack_s;
    return early_s < 0 && early_s > -15 && bot->habits.late_attack_s > 0 &&
           agent->rider->group.attacker < 0 && bot->outlook.pace_share < 1.6 &&
           could_get_clear(agent);
}

bool sees_new_attack(const BtAgent *agent)
{
    const Bot *bot = agent->bot;
    return bot->outlook.attacker >= 0 && bot->outlook.reacts_at_tick != bot->answered_tick &&
           !attacker_is_a_mate(agent);
}

/* There is no road left on which to bring them back. */
bool must_answer_on_last_hill(const BtAgent *agent)
{
    return sees_new_attack(agent) && is_on_last_hill(agent) &&
           !group_is_bunch(&agent->rider->group);
}

double odds_of_following(const BtAgent *agent, int child)
{
    const Group *group = &agent->rider->group;
    double odds = agent->bot->character->follows;
    Duty duty = agent->bot->orders.duty;
    if (group_is_bunch(group) && (duty == DUTY_SIT_IN || duty == DUTY_BE_LED_OUT))
        return child; /* that is for the helpers */
    if (duty != DUTY_NONE && !group_is_bunch(group) && agent->bot->outlook.left_s < HELPS_FROM_S)
        return !child; /* a team in a small group lets nothing go late on */
    if (is_finale(agent) && group_is_bunch(group))
        odds *= group->behind_pacer_m <= 14;
    else if (is_finale(agent))
        odds = agent->bot->outlook.left_s < 50 ? 1 : 0.3 + odds;
    else if (group->size_behind > group->size)
        odds += 0.4;
    else if (!has_legs(agent) || group->behind_pacer_m > 14 || is_on_front(agent))
        odds = 0;
    else if (carries_passengers(agent))
        odds += 0.15;
    odds = lesser(group_is_bunch(group) ? odds * FOLLOWERS / group->size : odds, 1);
    return child ? 1 - odds : odds;
}
