/* Making, changing and finding series. Lists are released with free(). */
#pragma once

#include "server/club/club.h"
#include "server/records/series.h"

typedef struct {
    const char *name;
    const uint32_t *points, *prime_points;
    size_t point_count, prime_count;
    uint32_t best;
} SeriesPlan;

typedef struct {
    SeriesPlan plan;
    char *const *changed; /* what to take from it: "name", "points", "prime_points" or "best" */
    size_t changed_count;
} SeriesEdit;

/* Everything that a table is worked out from, so it can be cached while these bytes stay the same.
 */
typedef struct {
    Series series;
    Round rounds[ROUNDS_MAX]; /* by their numbers, which cancelled ones keep */
    int round_count;
} Season;

bool club_create_series(Club *club, const SeriesPlan *plan, Series *series, Error *err);
/* These two take a series that club_find_series gave. A deleted one's races stay. */
bool club_edit_series(Club *club, const SeriesEdit *edit, Series *series, Error *err);
bool club_delete_series(Club *club, const Series *series, Error *err);
/* ERR_NOT_FOUND if there is none. */
bool club_find_series(Club *club, const char *name, Series *series, Error *err);
Series *club_list_series(Club *club, int *count, Error *err);
/* For `wanted` more rounds. Series 0 has none. */
bool club_check_room_in_series(Club *club, int64_t series, size_t wanted, Error *err);
bool club_get_season(Club *club, const char *name, Season *season, Error *err);
