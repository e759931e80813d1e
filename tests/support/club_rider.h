/* A scripted person in a race against 20 bots of their own strength. They have only a client's
 * inputs and eyes: watts once a second, with 8% of noise, and within their reserve. */
#pragma once

#include "server/race/race.h"

typedef struct {
    int adjusts_s, sees_late_s; /* how often they choose their watts, and from how old a sight */
    double steady_share;        /* of FTP; unless 0, they ride that instead of sitting in */
    bool jumps;                 /* by 150 W, when they are on a wheel with open road beside it */
} Attention;

#define CLUB_RIDER ((Attention){5, 2})
#define STEADY_RIDER ((Attention){1, 0, 1})
#define JUMPING_RIDER ((Attention){1, 0, .jumps = true})

typedef struct {
    double behind_s;  /* the median bot, at the line */
    double wkg_ratio; /* over the bots' mean */
    int place;
    bool is_there_at_1_km; /* within 5 s of the median bot, or ahead */
    int jumps, moves_up;   /* 2 s on, out of that wheel's line and faster than it */
} ClubRace;

ClubRace club_rider_race(const Course *course, Attention attention, uint64_t seed);
