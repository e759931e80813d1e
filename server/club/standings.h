/* A series' table, worked out afresh from its finished rounds, so that it follows every ruling. */
#pragma once

#include "server/store/series_rows.h"

typedef struct {
    AccountId account;
    char name[NAME_SIZE];
    int category; /* points stay in the one in which they were won */
    int position, points;
    int places[ROUNDS_MAX]; /* by round, among people alone; 0 without a finish */
    int scores[ROUNDS_MAX], prime_points[ROUNDS_MAX]; /* the first include the second */
    bool dropped[ROUNDS_MAX];
} Standing;

/* By category, with the leader first. Release it with free(). */
Standing *standings_list(Store *store, const Series *series, const EventId *rounds, int round_count,
                         int *count, Error *err);
