#include "server/store/series_rows.h"

#include "server/store/name_rows.h"
#include "server/store/query.h"

#define SELECT_SERIES "SELECT id, name, best, points, prime_points FROM series "

bool store_put_series(Store *store, const Series *series, const char *name_key, Error *err)
{
    Buffer points = {0}, primes = {0};
    for (int i = 0; i < PRIME_PLACES; i++)
        write_u16(&primes, (uint16_t)series->prime_points[i]);
    for (int i = 0; i < SCORING_PLACES_MAX; i++)
        write_u16(&points, (uint16_t)series->points[i]);
    bool ok = query_run(store,
                        "INSERT INTO series VALUES (nullif(?1, 0), ?2, ?3, ?4, ?5, ?6)"
                        " ON CONFLICT (id) DO UPDATE SET name = ?2, name_key = ?3, best = ?4,"
                        " points = ?5, prime_points = ?6",
                        SQL_VALUES(SQL_INT(series->id), SQL_TEXT(series->name), SQL_TEXT(name_key),
                                   SQL_INT(series->best), SQL_BLOB(points), SQL_BLOB(primes)),
                        err);
    buffer_free(&points);
    buffer_free(&primes);
    return ok;
}

bool store_delete_series(Store *store, int64_t id, Error *err)
{
    return query_run(store, "UPDATE events SET series = NULL WHERE series = ?",
                     SQL_VALUES(SQL_INT(id)), err) &&
           query_run(store, "DELETE FROM series WHERE id = ?", SQL_VALUES(SQL_INT(id)), err);
}

static void read_series(Query *query, void *row)
{
    Series *series = row;
    series->id = query_int(query);
    query_text(query, series->name, sizeof series->name);
    series->best = (int)query_int(query);
    Reader points = query_blob(query);
    for (int i = 0; i < SCORING_PLACES_MAX; i++)
        series->points[i] = read_u16(&points);
    Reader primes = query_blob(query);
    for (int i = 0; i < PRIME_PLACES; i++)
        series->prime_points[i] = read_u16(&primes);
}

bool store_find_series(Store *store, const NameKey *key, Series *series, Error *err)
{
    Query query = query_start(store, SELECT_SERIES WHERE_NAME_KEY,
                              SQL_VALUES(SQL_TEXT(key->exact), SQL_TEXT(key->folded)));
    return query_one_row(&query, read_series, series, sizeof *series, err);
}

Series *store_list_series(Store *store, int *count, Error *err)
{
    Query query = query_start(store, SELECT_SERIES "ORDER BY id DESC", NULL);
    return query_all_rows(&query, read_series, sizeof(Series), count, err);
}

static void read_round(Query *query, void *row)
{
    Round *round = row;
    round->event = (EventId)query_int(query);
    round->revision = (uint32_t)query_int(query);
    round->state = (EventState)query_int(query);
    round->start_ms = query_int(query);
    query_text(query, round->name, sizeof round->name);
}

Round *store_list_rounds(Store *store, int64_t series, int *count, Error *err)
{
    Query query = query_start(store,
                              "SELECT id, revision, state, start_ms, name FROM events"
                              " WHERE series = ? AND replaced_by IS NULL"
                              " ORDER BY coalesce(round_ms, start_ms), id",
                              SQL_VALUES(SQL_INT(series)));
    return query_all_rows(&query, read_round, sizeof(Round), count, err);
}
