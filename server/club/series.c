#include "server/club/series.h"

#include "common/base/memory.h"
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

static bool take_name(const SeriesPlan *plan, Series *series, Error *err)
{
    return name_tidy(series->name, EVENT_NAME_LENGTH_MAX, plan->name, "a series' name", err);
}

static bool take_points(const SeriesPlan *plan, Series *series, Error *err)
{
    if (plan->point_count < 1 || plan->point_count > SCORING_PLACES_MAX)
        return error_set(err, ERR_RANGE, "a points table has 1 to %d places", SCORING_PLACES_MAX);
    memset(series->points, 0, sizeof series->points);
    return read_table(plan->points, plan->point_count, series->points, err);
}

static bool take_prime_points(const SeriesPlan *plan, Series *series, Error *err)
{
    if (plan->prime_count > PRIME_PLACES)
        return error_set(err, ERR_RANGE, "a prime has at most %d places", PRIME_PLACES);
    memset(series->prime_points, 0, sizeof series->prime_points);
    return read_table(plan->prime_points, plan->prime_count, series->prime_points, err);
}

static bool take_best(const SeriesPlan *plan, Series *series, Error *err)
{
    series->best = (int)plan->best;
    return plan->best <= ROUNDS_MAX ||
           error_set(err, ERR_RANGE, "a series has at most %d rounds", ROUNDS_MAX);
}

static const struct {
    const char *name;
    bool (*take)(const SeriesPlan *plan, Series *series, Error *err);
} PARTS[] = {{"name", take_name},
             {"points", take_points},
             {"prime_points", take_prime_points},
             {"best", take_best}};

static bool store_under_own_name(Store *store, const Series *series, Error *err)
{
    Series namesake;
    NameKey key = name_key(series->name);
    if (!store_find_series(store, &key, &namesake, err))
        return false;
    if (namesake.id && namesake.id != series->id)
        return error_set(err, ERR_CONFLICT, "there is a series called \"%s\" already",
                         namesake.name);
    return store_put_series(store, series, key.folded, err);
}

bool club_create_series(Club *club, const SeriesPlan *plan, Series *series, Error *err)
{
    *series = (Series){0};
    for (size_t i = 0; i < COUNT_OF(PARTS); i++)
        if (!PARTS[i].take(plan, series, err))
            return false;
    return store_under_own_name(club->store, series, err);
}

bool club_edit_series(Club *club, const SeriesEdit *edit, Series *series, Error *err)
{
    for (char *const *name = edit->changed; name < edit->changed + edit->changed_count; name++) {
        size_t i = 0;
        while (i < COUNT_OF(PARTS) && strcmp(PARTS[i].name, *name) != 0)
            i++;
        if (i == COUNT_OF(PARTS))
            return error_set(err, ERR_MALFORMED, "a series has no \"%.60s\" to change", *name);
        if (!PARTS[i].take(&edit->plan, series, err))
            return false;
    }
    return store_under_own_name(club->store, series, err);
}

bool club_delete_series(Club *club, const Series *series, Error *err)
{
    return store_begin(club->store, err) &&
           store_end(club->store, store_delete_series(club->store, series->id, err), err);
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

static int count_cancelled(const Round *rounds, int count)
{
    int cancelled = 0;
    for (int i = 0; i < count; i++)
        cancelled += rounds[i].state == EVENT_ABANDONED;
    return cancelled;
}

bool club_check_room_in_series(Club *club, int64_t series, size_t wanted, Error *err)
{
    int count;
    Round *rounds = store_list_rounds(club->store, series, &count, err);
    if (!rounds)
        return false;
    count -= count_cancelled(rounds, count);
    free(rounds);
    return count + wanted <= ROUNDS_MAX ||
           error_set(err, ERR_RANGE, "there can be at most %d rounds", ROUNDS_MAX);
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
    /* Only a full series has to give up the numbers of cancelled rounds. */
    int room_for_cancelled = ROUNDS_MAX - (count - count_cancelled(rounds, count));
    for (int i = 0; i < count && season->round_count < ROUNDS_MAX; i++)
        if (rounds[i].state != EVENT_ABANDONED || room_for_cancelled-- > 0)
            memcpy(&season->rounds[season->round_count++], &rounds[i], sizeof *rounds);
    free(rounds);
    return true;
}
