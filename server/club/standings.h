/* A series' table. It is worked out from the finished rounds, so that it follows every ruling and
 * every change to the points. */
#pragma once

#include "server/club/series.h"

typedef struct {
    int place;                /* among people alone; 0 without a finish */
    int points, prime_points; /* the first include the second */
    bool dropped;
} RoundScore;

typedef struct {
    char name[NAME_SIZE];
    bool is_member; /* a deleted one keeps their row, so that nobody's place moves */
    int category;   /* points stay in the one in which they were won */
    int position, points;
    RoundScore scores[ROUNDS_MAX];
    int best_places[ROUNDS_MAX]; /* from the best, and then INT_MAX */
} Standing;

/* By category, with the leader first. Release it with free(). */
Standing *club_list_standings(Club *club, const Season *season, int *count, Error *err);
