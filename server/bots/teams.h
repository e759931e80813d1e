/* Teams in a bunch race, and the orders that each gives its bots.
 *
 * - The leader is a person, the last to call if there are several, or else the best finisher. A bot
 *   that leads takes no turns while it has a helper with it.
 * - Nobody chases or attacks while a team-mate is up the road.
 * - A team with nobody up the road sends its freshest helper to the front of a chase, so that the
 *   teams share it. A call for a chase sends them all.
 * - One helper leads the leader out: of a bunch for the finish, or from a call to the next prime.
 *
 * Team-mates in different categories are different teams here. */
#pragma once

#include "common/event/team.h"
#include "server/bots/contest.h"

enum { TEAMS_PERIOD = TICK_HZ / 5 };

typedef enum { DUTY_NONE, DUTY_SIT_IN, DUTY_HELP, DUTY_WORK, DUTY_LEAD_OUT, DUTY_BE_LED_OUT } Duty;

/* All zero is a rider with no team. */
typedef struct {
    int squad; /* from 1 */
    Duty duty;
    bool has_mate_ahead;
    bool is_told_to_chase;
    int partner;   /* the other rider of a lead-out */
    double line_m; /* at which it aims */
} Orders;

typedef struct {
    TeamNumber team;
    int category;
    bool is_person;
    double sprint_w;
} TeamMember;

Teams *teams_create(const Contest *contest);
void teams_destroy(Teams *teams);
/* After the bunch. Reading fills teams that are new. */
void teams_code(Teams *teams, Coder *coder);
/* Differs between builds that would misread each other's bytes. */
uint64_t teams_layout(void);
void teams_enter(Teams *teams, int index, TeamMember member);
/* Every TEAMS_PERIOD. */
void teams_review(Teams *teams);
/* By a person, who becomes the leader. False if the team has no bot to hear it, or it is not a call
 * for a bunch race. */
bool teams_call(Teams *teams, int index, TeamCall call);

const Orders *teams_orders(const Teams *teams, int index);
/* For whom this rider's team's bots ride; -1 if it has none. */
int teams_leader(const Teams *teams, int index);
TeamCall teams_call_in_force(const Teams *teams, int index);
/* Who gives the lead-out that this rider has called for, or -1. */
int teams_called_pilot(const Teams *teams, int index);
