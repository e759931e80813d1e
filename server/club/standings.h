/* Series, and their tables. A table is worked out from the finished rounds, so that it follows
 * every ruling. Lists are released with free(). */
#pragma once

#include "server/club/club.h"
#include "server/records/series.h"

typedef struct {
    const char *name;
    const uint32_t *points, *prime_points;
    size_t point_count, prime_count;
    uint32_t best;
} SeriesPlan;

/* Everything that a table is worked out from, so it can be cached while this stays the same. */
typedef struct {
    Series series;
    Round rounds[ROUNDS_MAX]; /* by start */
    int round_count;
} Season;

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

bool club_create_series(Club *club, const SeriesPlan *plan, Error *err);
/* ERR_NOT_FOUND if there is none. */
bool club_find_series(Club *club, const char *name, Series *series, Error *err);
Series *club_list_series(Club *club, int *count, Error *err);
bool club_get_season(Club *club, const char *name, Season *season, Error *err);
/* By category, with the leader first. */
Standing *club_list_standings(Club *club, const Season *season, int *count, Error *err);
