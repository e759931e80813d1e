/* Making and finding series. */
#include "server/club/standings.h"

#include "server/club/names.h"
#include "server/club/parts.h"
#include "server/store/series_rows.h"

#include <stdlib.h>
#include <string.h>

static bool read_table(const uint32_t *wanted, size_t count, int *points, Error *err)
{
    for (size_t i = 0; i < count; i++) {
        if (wanted[i] > (i ? wanted[i - 1] : POINTS_MAX))
            return error_set(
                err, ERR_RANGE,
                "points start at %d or fewer, and no place gets more than the one before",
                POINTS_MAX);
        points[i] = (int)wanted[i];
    }
    return true;
}

static bool read_points(const SeriesPlan *plan, Series *series, Error *err)
{
    if (plan->point_count < 1 || plan->point_count > SCORING_PLACES_MAX)
        return error_set(err, ERR_RANGE, "a points table has 1 to %d places", SCORING_PLACES_MAX);
    if (plan->prime_count > PRIME_PLACES)
        return error_set(err, ERR_RANGE, "a prime has at most %d places", PRIME_PLACES);
    if (plan->best > ROUNDS_MAX)
        return error_set(err, ERR_RANGE, "a series has at most %d rounds", ROUNDS_MAX);
    series->best = (int)plan->best;
    return read_table(plan->points, plan->point_count, series->points, err) &&
           read_table(plan->prime_points, plan->prime_count, series->prime_points, err);
}

bool club_create_series(Club *club, const SeriesPlan *plan, Error *err)
{
    Series series = {0}, namesake;
    if (!name_tidy(series.name, EVENT_NAME_LENGTH_MAX, plan->name, "a series' name", err) ||
        !read_points(plan, &series, err))
        return false;
    NameKey key = name_key(series.name);
    if (!store_find_series(club->store, &key, &namesake, err))
        return false;
    if (namesake.id)
        return error_set(err, ERR_CONFLICT, "there is a series called \"%s\" already",
                         namesake.name);
    return store_add_series(club->store, &series, key.folded, err);
}

bool club_find_series(Club *club, const char *name, Series *series, Error *err)
{
    NameKey key = name_key(name);
    return store_find_series(club->store, &key, series, err) &&
           (series->id ||
            error_set(err, ERR_NOT_FOUND, "there is no series called \"%.200s\"", name));
}

Series *club_list_series(Club *club, int *count, Error *err)
{
    return store_list_series(club->store, count, err);
}

bool club_get_season(Club *club, const char *name, Season *season, Error *err)
{
    int count;
    memset(season, 0, sizeof *season);
    Round *rounds = club_find_series(club, name, &season->series, err)
                        ? store_list_rounds(club->store, season->series.id, &count, err)
                        : NULL;
    if (!rounds)
        return false;
    season->round_count = count < ROUNDS_MAX ? count : ROUNDS_MAX;
    memcpy(season->rounds, rounds, season->round_count * sizeof *rounds);
    free(rounds);
    return true;
}
