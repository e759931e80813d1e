/* What a bot has noticed. It comes from its own body, the route, and where the others are and how
 * fast they go: never from their legs or their plans, or from whether they are people. */
#pragma once

#include "server/bots/contest.h"

enum { OUTLOOK_PERIOD = TICK_HZ / 5 };

typedef struct {
    /* The road */
    double progress; /* the share of the distance, or of the time, that is done */
    double left_s;   /* to the finish */
    double slowness; /* own time over the road book's */
    double foot_s;   /* to the next climb; 0 on one */
    double top_s;    /* to its top, or to the finish if that comes first */
    double water_m;
    double strain; /* of the climate */
    RoadShape shape;

    /* The group */
    double pace_share;    /* its pace in the open wind, as a share of critical power */
    double air_share;     /* the part of that which goes into the air */
    bool wheel_is_fading; /* the rider in front is letting a gap open */
    bool sees_rider;      /* somebody is close ahead */
    int attacker;         /* who is jumping away, once there has been time to react; or -1 */
    double sprint_on_s;   /* for how long somebody has been sprinting */
    int spotted;
    uint32_t reacts_at_tick;

    /* The race. Gaps to riders out of sight are only as fresh as the last time check. */
    double ahead_s;   /* to the next group, or FAR_M */
    double leaders_s; /* to the head of the race; 0 when in it */
    double behind_s;  /* to the group behind, or FAR_M */
} Outlook;

#define OUTLOOK_AT_START                                                                           \
    ((Outlook){.slowness = 1, .attacker = -1, .spotted = -1, .ahead_s = FAR_M, .behind_s = FAR_M})

/* Call both every OUTLOOK_PERIOD. */
void outlook_read_road(Outlook *outlook, const Contest *contest, const Rider *rider);
void outlook_watch_riders(Outlook *outlook, const Contest *contest, int index, double reaction_s);
