/* A series' table, worked out afresh from its finished rounds, so that it follows every ruling. */
#pragma once

#include "server/store/series_rows.h"

typedef struct {
    AccountId account;
    char name[NAME_SIZE];
    int position, points;
    int places[ROUNDS_MAX]; /* by round, among people alone; 0 without a finish */
    bool dropped[ROUNDS_MAX];
} Standing;

/* The leader first. Release it with free(). */
Standing *standings_list(Store *store, const Series *series, const EventId *rounds, int round_count,
                         int *count, Error *err);
int standings_points(const Series *series, int place);
