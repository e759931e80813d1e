/* What all the bots of one race share. */
#pragma once

#include "common/event/lines.h"
#include "server/bots/road_book.h"
#include "server/sim/bunch.h"

typedef struct Rotation Rotation;
typedef struct Teams Teams;

/* How one rider stands in an elimination race. */
typedef struct {
    double line_m;    /* their next cut; FAR_M once only the sprint is left */
    double margin_m;  /* ahead of the rider who would be out; for that rider, minus the way to go */
    double rival_mps; /* of the rider to whom that is measured */
    int from_last;    /* 1 would be out */
} Peril;

typedef struct {
    const Bunch *bunch;
    RoadBook book;
    Air air;
    double finish_m;
    double finish_s; /* by the book */
    TimingLines primes;
    uint32_t first_tick;
    uint32_t end_tick; /* of a race over a time; otherwise 0 */

    /* In training, bots may keep close to one person. */
    const Rider *awaited; /* or NULL */
    double awaited_wkg;   /* what that person has been riding lately, with the bike's weight */
    double pace_wkg;      /* of a pace group */
    double target_w;      /* of that person's workout; 0 for none */

    /* What teams and formats add; otherwise all zero. */
    const Teams *teams;
    const Rotation *rotation; /* of a team time trial */
    bool primes_score;        /* for bots too */
    const Peril *perils;      /* by rider */
    const Rider *leader;      /* of a group ride, who rides at `pace_wkg` if a bot */
    double leader_most_mps;
    double group_length_m; /* behind that leader, within which there is room for everybody */
} Contest;
