#include "server/store/event_rows.h"

#include "server/store/query.h"

#include <stdlib.h>

/* ?1 is the account that is asking. */
#define SELECT_EVENTS                                                                              \
    "SELECT events.id, events.name, state, start_ms, course, laps, bots, level, temperature_c,"    \
    " humidity_pct, wind_mps, wind_from_deg, sky, hour, seed, cutoff_s, minutes, wkg,"             \
    " series, courses.name, length_m * laps,"                                                      \
    " ascent_m * laps, (SELECT count(*) FROM entries WHERE event = events.id),"                    \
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
    bool ok = query_run(
        store,
        "INSERT INTO events (name, state, start_ms, course, laps, bots, level, temperature_c,"
        " humidity_pct, wind_mps, wind_from_deg, sky, hour, seed, cutoff_s, minutes, wkg, series)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, nullif(?, 0))",
        SQL_VALUES(SQL_TEXT(event->name), SQL_INT(EVENT_SCHEDULED), SQL_INT(event->start_ms),
                   SQL_INT(event->course), SQL_INT(setup->laps), SQL_INT(setup->bots),
                   SQL_INT(setup->level), SQL_REAL(weather->temperature_c),
                   SQL_REAL(weather->humidity_pct), SQL_REAL(weather->wind_mps),
                   SQL_REAL(weather->wind_from_deg), SQL_INT(weather->sky), SQL_REAL(weather->hour),
                   SQL_INT(setup->seed), SQL_INT(setup->cutoff_s), SQL_INT(setup->minutes),
                   SQL_REAL(setup->wkg), SQL_INT(event->series)),
        err);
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
        SELECT_EVENTS "WHERE state < ?2 OR events.id IN"
                      " (SELECT id FROM events WHERE state >= ?2 ORDER BY start_ms DESC LIMIT ?3)"
                      " ORDER BY state >= ?2, iif(state < ?2, start_ms, -start_ms), events.id",
        SQL_VALUES(SQL_INT(asking), SQL_INT(EVENT_FINISHED), SQL_INT(past_max)));
    return query_all_rows(&query, read_event, sizeof(Event), count, err);
}

Event *store_list_due_events(Store *store, int64_t until_ms, int *count, Error *err)
{
    Query query = query_start(store, SELECT_EVENTS "WHERE state = ?2 AND start_ms <= ?3",
                              SQL_VALUES(SQL_INT(0), SQL_INT(EVENT_SCHEDULED), SQL_INT(until_ms)));
    return query_all_rows(&query, read_event, sizeof(Event), count, err);
}

bool store_set_event_state(Store *store, EventId id, EventState state, Error *err)
{
    return query_run(store, "UPDATE events SET state = ? WHERE id = ?",
                     SQL_VALUES(SQL_INT(state), SQL_INT(id)), err);
}

bool store_set_event_start(Store *store, EventId id, int64_t start_ms, Error *err)
{
    return query_run(store, "UPDATE events SET start_ms = ? WHERE id = ?",
                     SQL_VALUES(SQL_INT(start_ms), SQL_INT(id)), err);
}

bool store_start_event(Store *store, EventId id, double time_scale, const AccountId *present,
                       int present_count, Error *err)
{
    json_t *list = json_array();
    for (int i = 0; i < present_count; i++)
        json_array_append_new(list, json_integer(present[i]));
    char *present_json = json_dumps(list, JSON_COMPACT);
    json_decref(list);
    bool ok =
        query_run(store, "UPDATE events SET state = ?, time_scale = ? WHERE id = ?",
                  SQL_VALUES(SQL_INT(EVENT_RACING), SQL_REAL(time_scale), SQL_INT(id)), err) &&
        query_run(store,
                  "INSERT OR IGNORE INTO results SELECT event, NULL, account, name, FALSE, ?,"
                  " 0, 0, 0, 0, 0, 0, FALSE, FALSE, 0"
                  " FROM entries JOIN accounts ON id = account"
                  " WHERE event = ? AND account NOT IN (SELECT value FROM json_each(?))",
                  SQL_VALUES(SQL_INT(RESULT_DNS), SQL_INT(id), SQL_TEXT(present_json)), err);
    free(present_json);
    return ok;
}

bool store_abandon_races(Store *store, Error *err)
{
    return query_run(store, "UPDATE events SET state = ? WHERE state = ?",
                     SQL_VALUES(SQL_INT(EVENT_ABANDONED), SQL_INT(EVENT_RACING)), err);
}

bool store_add_entry(Store *store, EventId id, AccountId account, Error *err)
{
    return query_run(store, "INSERT OR IGNORE INTO entries VALUES (?, ?)",
                     SQL_VALUES(SQL_INT(id), SQL_INT(account)), err);
}

bool store_remove_entry(Store *store, EventId id, AccountId account, Error *err)
{
    return query_run(store, "DELETE FROM entries WHERE event = ? AND account = ?",
                     SQL_VALUES(SQL_INT(id), SQL_INT(account)), err);
}

bool store_bar_rider(Store *store, EventId id, AccountId account, bool drops_entry, Error *err)
{
    return query_run(store, "INSERT OR IGNORE INTO removals VALUES (?, ?)",
                     SQL_VALUES(SQL_INT(id), SQL_INT(account)), err) &&
           (!drops_entry || store_remove_entry(store, id, account, err));
}

bool store_check_not_barred(Store *store, EventId id, AccountId account, Error *err)
{
    Query query = query_start(store, "SELECT 1 FROM removals WHERE event = ? AND account = ?",
                              SQL_VALUES(SQL_INT(id), SQL_INT(account)));
    bool is_barred = query_next_row(&query);
    return query_finish(&query, err) &&
           (!is_barred || error_set(err, ERR_DENIED, REMOVED_SENTENCE));
}

bool store_copy_entries(Store *store, EventId from, EventId to, Error *err)
{
    const SqlValue *events = SQL_VALUES(SQL_INT(from), SQL_INT(to));
    return query_run(store,
                     "INSERT INTO removals SELECT ?2, account FROM removals WHERE event = ?1",
                     events, err) &&
           query_run(store,
                     "INSERT INTO entries SELECT ?2, account FROM entries WHERE event = ?1"
                     " EXCEPT SELECT event, account FROM removals WHERE event = ?2",
                     events, err);
}

bool store_add_result(Store *store, EventId id, const ResultRow *row, Error *err)
{
    const Result *result = &row->result;
    return query_run(store,
                     "INSERT INTO results"
                     " VALUES (?, ?, nullif(?, 0), ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
                     " ON CONFLICT (event, rider) DO NOTHING",
                     SQL_VALUES(SQL_INT(id), SQL_INT(result->rider), SQL_INT(row->account),
                                SQL_TEXT(result->name), SQL_INT(result->bot),
                                SQL_INT(result->status), SQL_INT(result->position),
                                SQL_REAL(result->time_s), SQL_REAL(result->distance_m),
                                SQL_REAL(result->avg_speed_kmh), SQL_REAL(result->max_speed_kmh),
                                SQL_REAL(result->avg_power_w), SQL_INT(result->from_trainer),
                                SQL_INT(result->estimated_power), SQL_INT(look_pack(row->look))),
                     err);
}

static void read_result(Query *query, void *out)
{
    ResultRow *row = out;
    Result *result = &row->result;
    row->account = query_int(query);
    result->rider = (RiderNumber)query_int(query);
    query_text(query, result->name, sizeof result->name);
    result->bot = query_int(query);
    result->status = (ResultStatus)query_int(query);
    result->position = (int)query_int(query);
    result->time_s = query_real(query);
    result->distance_m = query_real(query);
    result->avg_speed_kmh = query_real(query);
    result->max_speed_kmh = query_real(query);
    result->avg_power_w = query_real(query);
    result->from_trainer = query_int(query);
    result->estimated_power = query_int(query);
    row->look = look_unpack((uint32_t)query_int(query));
}

ResultRow *store_list_results(Store *store, EventId id, int *count, Error *err)
{
    Query query = query_start(store,
                              "SELECT account, rider, name, bot, status, position, time_s,"
                              " distance_m, avg_speed_kmh, max_speed_kmh, avg_power_w,"
                              " from_trainer, estimated_power, look FROM results WHERE event = ?",
                              SQL_VALUES(SQL_INT(id)));
    return query_all_rows(&query, read_result, sizeof(ResultRow), count, err);
}
