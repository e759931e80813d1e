#include "server/store/event_rows.h"

#include "common/base/clock.h"
#include "server/store/name_rows.h"
#include "server/store/query.h"

/* ?1 is the account that is asking. */
#define SELECT_EVENTS                                                                              \
    "SELECT events.id, events.name, state, start_ms, course, laps, bots, level, temperature_c,"    \
    " humidity_pct, wind_mps, wind_from_deg, sky, hour, seed, cutoff_s, minutes, wkg,"             \
    " series, format, interval_s, categories, primes, trainers_only, late_s, lines, host,"         \
    " time_scale, final_ms, courses.name, length_m * laps,"                                        \
    " ascent_m * laps, (SELECT count(*) FROM entries WHERE event = events.id)"                     \
    " + (SELECT count(*) FROM results WHERE event = events.id AND account IS NULL AND NOT bot),"   \
    " EXISTS (SELECT 1 FROM entries WHERE event = events.id AND account = ?1)"                     \
    " FROM events JOIN courses ON courses.id = course "

static void read_event(Query *query, void *row)
{
    Event *event = row;
    Setup *setup = &event->setup;
    event->id = (EventId)query_int(query);
    query_text(query, event->name, sizeof event->name);
    event->state = (EventState)query_int(query);
    event->start_ms = query_int(query);
    event->course = query_int(query);
    setup->laps = (int)query_int(query);
    setup->bots = (int)query_int(query);
    setup->level = (int)query_int(query);
    setup->weather.temperature_c = query_real(query);
    setup->weather.humidity_pct = query_real(query);
    setup->weather.wind_mps = query_real(query);
    setup->weather.wind_from_deg = query_real(query);
    setup->weather.sky = (int)query_int(query);
    setup->weather.hour = query_real(query);
    setup->seed = (uint64_t)query_int(query);
    setup->cutoff_s = (int)query_int(query);
    setup->minutes = (int)query_int(query);
    setup->wkg = query_real(query);
    event->series = query_int(query);
    setup->format = (int)query_int(query);
    setup->interval_s = (int)query_int(query);
    setup->categories = query_int(query);
    setup->primes = query_int(query);
    setup->trainers_only = query_int(query);
    setup->late_s = (int)query_int(query);
    Reader lines = query_blob(query);
    event->lines = lines_read(&lines);
    event->host = query_int(query);
    event->time_scale = query_real(query);
    event->final_ms = query_int(query);
    query_text(query, event->course_name, sizeof event->course_name);
    event->distance_m = query_real(query);
    event->ascent_m = query_real(query);
    event->entrants = (int)query_int(query);
    event->entered = query_int(query);
}

bool store_add_event(Store *store, Event *event, Error *err)
{
    const Setup *setup = &event->setup;
    const Weather *weather = &setup->weather;
    Buffer lines = {0};
    lines_write(&lines, &event->lines);
    bool ok = query_run(
        store,
        "INSERT INTO events (name, state, start_ms, course, laps, bots, level, temperature_c,"
        " humidity_pct, wind_mps, wind_from_deg, sky, hour, seed, cutoff_s, minutes, wkg, series,"
        " format, interval_s, categories, primes, trainers_only, late_s, lines, host)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, nullif(?, 0),"
        " ?, ?, ?, ?, ?, ?, ?, nullif(?, 0))",
        SQL_VALUES(SQL_TEXT(event->name), SQL_INT(EVENT_SCHEDULED), SQL_INT(event->start_ms),
                   SQL_INT(event->course), SQL_INT(setup->laps), SQL_INT(setup->bots),
                   SQL_INT(setup->level), SQL_REAL(weather->temperature_c),
                   SQL_REAL(weather->humidity_pct), SQL_REAL(weather->wind_mps),
                   SQL_REAL(weather->wind_from_deg), SQL_INT(weather->sky), SQL_REAL(weather->hour),
                   SQL_INT(setup->seed), SQL_INT(setup->cutoff_s), SQL_INT(setup->minutes),
                   SQL_REAL(setup->wkg), SQL_INT(event->series), SQL_INT(setup->format),
                   SQL_INT(setup->interval_s), SQL_INT(setup->categories), SQL_INT(setup->primes),
                   SQL_INT(setup->trainers_only), SQL_INT(setup->late_s), SQL_BLOB(lines),
                   SQL_INT(event->host)),
        err);
    buffer_free(&lines);
    event->id = ok ? (EventId)sqlite3_last_insert_rowid(store->database) : 0;
    return ok;
}

bool store_get_event(Store *store, EventId id, AccountId asking, Event *event, Error *err)
{
    Query query = query_start(store, SELECT_EVENTS "WHERE events.id = ?2",
                              SQL_VALUES(SQL_INT(asking), SQL_INT(id)));
    if (!query_one_row(&query, read_event, event, sizeof *event, err))
        return false;
    return event->id || error_set(err, ERR_NOT_FOUND, "there is no event %u", id);
}

Event *store_list_events(Store *store, AccountId asking, int past_max, int *count, Error *err)
{
    Query query = query_start(
        store,
        SELECT_EVENTS "WHERE events.id IN (SELECT id FROM events WHERE state < ?2 UNION ALL"
                      " SELECT id FROM (SELECT id, start_ms FROM events WHERE state = ?2 UNION ALL"
                      " SELECT id, start_ms FROM events WHERE state = ?4"
                      " ORDER BY start_ms DESC LIMIT ?3))"
                      " ORDER BY state >= ?2, iif(state < ?2, start_ms, -start_ms), events.id",
        SQL_VALUES(SQL_INT(asking), SQL_INT(EVENT_FINISHED), SQL_INT(past_max),
                   SQL_INT(EVENT_ABANDONED)));
    return query_all_rows(&query, read_event, sizeof(Event), count, err);
}

Event *store_list_due_events(Store *store, EventState state, int64_t until_ms, int *count,
                             Error *err)
{
    Query query = query_start(store, SELECT_EVENTS "WHERE state = ?2 AND start_ms <= ?3",
                              SQL_VALUES(SQL_INT(0), SQL_INT(state), SQL_INT(until_ms)));
    return query_all_rows(&query, read_event, sizeof(Event), count, err);
}

bool store_end_event(Store *store, EventId id, EventState state, Error *err)
{
    return query_run(
               store, "UPDATE events SET state = ?, final_ms = ? WHERE id = ?",
               SQL_VALUES(SQL_INT(state), SQL_INT(clock_unix_ms() + PROVISIONAL_MS), SQL_INT(id)),
               err) &&
           query_run(store, "DELETE FROM seats WHERE event = ?", SQL_VALUES(SQL_INT(id)), err);
}

bool store_revise_event(Store *store, EventId id, Error *err)
{
    return query_run(store, "UPDATE events SET revision = revision + 1 WHERE id = ?",
                     SQL_VALUES(SQL_INT(id)), err);
}

bool store_set_event_final(Store *store, EventId id, int64_t final_ms, Error *err)
{
    return query_run(store, "UPDATE events SET final_ms = ? WHERE id = ?",
                     SQL_VALUES(SQL_INT(final_ms), SQL_INT(id)), err);
}

bool store_count_hosted(Store *store, AccountId host, int *own, int *all, Error *err)
{
    Query query =
        query_start(store, "SELECT sum(host = ?), count(host) FROM events WHERE state < ?",
                    SQL_VALUES(SQL_INT(host), SQL_INT(EVENT_FINISHED)));
    query_next_row(&query);
    *own = (int)query_int(&query);
    *all = (int)query_int(&query);
    return query_finish(&query, err);
}

bool store_set_event_start(Store *store, EventId id, int64_t start_ms, Error *err)
{
    return query_run(store, "UPDATE events SET start_ms = ? WHERE id = ?",
                     SQL_VALUES(SQL_INT(start_ms), SQL_INT(id)), err);
}

bool store_start_event(Store *store, EventId id, double time_scale, Error *err)
{
    return query_run(store, "UPDATE events SET state = ?, time_scale = ? WHERE id = ?",
                     SQL_VALUES(SQL_INT(EVENT_RACING), SQL_REAL(time_scale), SQL_INT(id)), err);
}

bool store_unstart_event(Store *store, EventId id, Error *err)
{
    return query_run(store, "DELETE FROM results WHERE event = ? AND rider IS NULL",
                     SQL_VALUES(SQL_INT(id)), err) &&
           query_run(store, "UPDATE events SET state = ? WHERE id = ?",
                     SQL_VALUES(SQL_INT(EVENT_SCHEDULED), SQL_INT(id)), err);
}

/* ---- Series ---- */

#define SELECT_SERIES "SELECT id, name, best, points, prime_points FROM series "

bool store_add_series(Store *store, const Series *series, const char *name_key, Error *err)
{
    Buffer points = {0}, primes = {0};
    for (int i = 0; i < PRIME_PLACES; i++)
        write_u16(&primes, (uint16_t)series->prime_points[i]);
    for (int i = 0; i < SCORING_PLACES_MAX; i++)
        write_u16(&points, (uint16_t)series->points[i]);
    bool ok = query_run(store, "INSERT INTO series VALUES (NULL, ?, ?, ?, ?, ?)",
                        SQL_VALUES(SQL_TEXT(series->name), SQL_TEXT(name_key),
                                   SQL_INT(series->best), SQL_BLOB(points), SQL_BLOB(primes)),
                        err);
    buffer_free(&points);
    buffer_free(&primes);
    return ok;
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
}

Round *store_list_rounds(Store *store, int64_t series, int *count, Error *err)
{
    Query query = query_start(
        store,
        "SELECT id, revision FROM events WHERE series = ? AND state != ? ORDER BY start_ms, id",
        SQL_VALUES(SQL_INT(series), SQL_INT(EVENT_ABANDONED)));
    return query_all_rows(&query, read_round, sizeof(Round), count, err);
}
