/* Series and their rounds, as stored. Lists are released with free(). */
#pragma once

#include "server/store/event_rows.h"

enum { SCORING_PLACES_MAX = 100, PRIME_PLACES = 10, POINTS_MAX = 10000, ROUNDS_MAX = 104 };

typedef struct {
    int64_t id;
    char name[EVENT_NAME_SIZE];
    int best;                       /* how many of a rider's rounds count; 0 is all */
    int points[SCORING_PLACES_MAX]; /* from first place; 0 beyond the table */
    int prime_points[PRIME_PLACES];
} Series;

bool store_add_series(Store *store, const Series *series, const char *name_key, Error *err);
/* Leaves the id 0 when there is none. */
bool store_find_series(Store *store, const char *name_key, Series *series, Error *err);
Series *store_list_series(Store *store, int *count, Error *err); /* newest first */
/* By start. An abandoned event is no round. */
EventId *store_list_rounds(Store *store, int64_t series, int *count, Error *err);
