#include "server/store/event_rows.h"

#include "common/base/clock.h"
#include "common/base/maths.h"
#include "server/store/entry_rows.h"
#include "server/store/query.h"

#define OF_PEN(number)                                                                             \
    " FROM series_categories WHERE series = events.series AND category = " #number
#define PEN(number) "(SELECT name" OF_PEN(number) "), (SELECT from_rating" OF_PEN(number) "), "
#define PENS PEN(1) PEN(2) PEN(3) PEN(4)

/* ?1 is the account that is asking. */
#define SELECT_EVENTS_WITH(entrants)                                                               \
    "SELECT events.id, events.name, state, start_ms, course, laps, bots, level, temperature_c,"    \
    " humidity_pct, wind_mps, wind_from_deg, sky, hour, seed, cutoff_s, minutes, wkg,"             \
    " series, format, interval_s, categories, primes, trainers_only, late_s, lines, host,"         \
    " time_scale, final_ms, plan, replaced_by, round_ms, counts, team_size, fill_teams,"           \
    " keep_together, leader, workout, (SELECT name FROM accounts WHERE id = leader), kept.name,"   \
    " kept.duration_s, " PENS "courses.name,"                                                      \
    " (SELECT name FROM series WHERE id = events.series), length_m * laps, ascent_m * "            \
    "laps, " entrants                                                                              \
    ", own.changes, own.account IS NOT NULL FROM events JOIN courses ON courses.id = course"       \
    " LEFT JOIN event_workouts AS kept ON kept.id = workout"                                       \
    " LEFT JOIN entries AS own ON own.event = events.id AND own.account = ?1 "
#define SELECT_EVENTS                                                                              \
    SELECT_EVENTS_WITH("(SELECT count(*) FROM entries WHERE event = events.id) + (SELECT count(*)" \
                       " FROM results WHERE event = events.id AND account IS NULL AND NOT bot)")

enum { ALWAYS_COUNTED_MAX = 500, COUNT_TRUSTED_MS = 1000 };

static Categories read_pens(Query *query)
{
    Categories pens = {0};
    for (int i = 0; i < CATEGORY_COUNT; i++) {
        query_text(query, pens.items[i].name, sizeof pens.items[i].name);
        pens.items[i].from_rating = (int)query_int(query);
        pens.count += pens.items[i].name[0] != '\0';
    }
    return pens.count ? pens : CATEGORIES_USUAL;
}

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
    setup->format = clamp_int((int)query_int(query), 0, FORMAT_COUNT - 1);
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
    event->plan = (EventId)query_int(query);
    event->replaced_by = (EventId)query_int(query);
    event->round_ms = query_int(query);
    setup->counts = (int)query_int(query);
    setup->team_size = (int)query_int(query);
    setup->fill_teams = query_int(query);
    setup->keep_together = query_int(query);
    event->leader = query_int(query);
    event->workout = query_int(query);
    query_text(query, event->leader_name, sizeof event->leader_name);
    query_text(query, event->workout_name, sizeof event->workout_name);
    event->workout_s = (int)query_int(query);
    event->pens = read_pens(query);
    query_text(query, event->course_name, sizeof event->course_name);
    query_text(query, event->series_name, sizeof event->series_name);
    event->distance_m = query_real(query);
    event->ascent_m = query_real(query);
    event->entrants = (int)query_int(query);
    event->changes = (EventChanges)query_int(query);
    event->entered = query_int(query);
}

#define PLAN_COLUMNS                                                                               \
    "name, start_ms, course, laps, bots, level, temperature_c, humidity_pct, wind_mps,"            \
    " wind_from_deg, sky, hour, seed, cutoff_s, minutes, wkg, series, format, interval_s,"         \
    " categories, primes, trainers_only, late_s, lines, host, plan, round_ms,"                     \
    " counts, team_size, fill_teams, keep_together, leader, workout"
#define PLAN_VALUES                                                                                \
    "?2, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, nullif(?, 0), ?, ?, ?, ?, ?, ?, ?,"          \
    " nullif(?, 0), nullif(?, 0), nullif(?, 0), ?, ?, ?, ?, nullif(?, 0), nullif(?, 0)"

/* ?1 is `first`, and the rest are PLAN_VALUES. */
static bool write_plan(Store *store, const char *sql, int64_t first, const Event *event, Error *err)
{
    const Setup *setup = &event->setup;
    const Weather *weather = &setup->weather;
    Buffer lines = {0};
    lines_write(&lines, &event->lines);
    bool ok = query_run(
        store, sql,
        SQL_VALUES(SQL_INT(first), SQL_TEXT(event->name), SQL_INT(event->start_ms),
                   SQL_INT(event->course), SQL_INT(setup->laps), SQL_INT(setup->bots),
                   SQL_INT(setup->level), SQL_REAL(weather->temperature_c),
                   SQL_REAL(weather->humidity_pct), SQL_REAL(weather->wind_mps),
                   SQL_REAL(weather->wind_from_deg), SQL_INT(weather->sky), SQL_REAL(weather->hour),
                   SQL_INT(setup->seed), SQL_INT(setup->cutoff_s), SQL_INT(setup->minutes),
                   SQL_REAL(setup->wkg), SQL_INT(event->series), SQL_INT(setup->format),
                   SQL_INT(setup->interval_s), SQL_INT(setup->categories), SQL_INT(setup->primes),
                   SQL_INT(setup->trainers_only), SQL_INT(setup->late_s), SQL_BLOB(lines),
                   SQL_INT(event->host), SQL_INT(event->plan), SQL_INT(event->round_ms),
                   SQL_INT(setup->counts), SQL_INT(setup->team_size), SQL_INT(setup->fill_teams),
                   SQL_INT(setup->keep_together), SQL_INT(event->leader), SQL_INT(event->workout)),
        err);
    buffer_free(&lines);
    return ok;
}

bool store_add_event(Store *store, Event *event, Error *err)
{
    bool ok = write_plan(
        store, "INSERT INTO events (state, " PLAN_COLUMNS ") VALUES (?1, " PLAN_VALUES ")",
        EVENT_SCHEDULED, event, err);
    event->id = ok ? (EventId)sqlite3_last_insert_rowid(store->database) : 0;
    return ok;
}

bool store_edit_event(Store *store, const Event *event, Error *err)
{
    return write_plan(store,
                      "UPDATE events SET (" PLAN_COLUMNS ") = (" PLAN_VALUES ") WHERE id = ?1",
                      event->id, event, err);
}

bool store_add_event_workout(Store *store, Event *event, const char *text, Error *err)
{
    bool ok = query_run(
        store, "INSERT INTO event_workouts (name, text, duration_s) VALUES (?, ?, ?)",
        SQL_VALUES(SQL_TEXT(event->workout_name), SQL_TEXT(text), SQL_INT(event->workout_s)), err);
    event->workout = ok ? sqlite3_last_insert_rowid(store->database) : 0;
    return ok;
}

char *store_load_event_workout(Store *store, const Event *event, Error *err)
{
    Query query = query_start(store, "SELECT text FROM event_workouts WHERE id = ?",
                              SQL_VALUES(SQL_INT(event->workout)));
    Reader bytes = query_next_row(&query) ? query_blob(&query) : (Reader){0};
    Buffer text = {0};
    buffer_append(&text, bytes.data, bytes.size);
    write_u8(&text, 0);
    if (!query_finish(&query, err))
        buffer_free(&text);
    return (char *)text.data;
}

bool store_set_replacement(Store *store, EventId id, EventId replacement, Error *err)
{
    return query_run(store, "UPDATE events SET replaced_by = ? WHERE id = ?",
                     SQL_VALUES(SQL_INT(replacement), SQL_INT(id)), err);
}

bool store_get_event(Store *store, EventId id, AccountId asking, Event *event, Error *err)
{
    Query query = query_start(store, SELECT_EVENTS "WHERE events.id = ?2",
                              SQL_VALUES(SQL_INT(asking), SQL_INT(id)));
    if (!query_one_row(&query, read_event, event, sizeof *event, err))
        return false;
    return event->id || error_set(err, ERR_NOT_FOUND, "there is no event %u", id);
}

static EntrantCount *kept_count(Store *store, EventId id)
{
    return &store->entrant_counts[id % ENTRANT_COUNTS_KEPT];
}

bool store_get_event_to_enter(Store *store, EventId id, AccountId asking, Event *event, Error *err)
{
    EntrantCount *kept = kept_count(store, id);
    int64_t now_ms = clock_monotonic_ms();
    if (kept->event != id || kept->count <= ALWAYS_COUNTED_MAX ||
        now_ms - kept->counted_ms >= COUNT_TRUSTED_MS) {
        bool ok = store_get_event(store, id, asking, event, err);
        *kept = ok ? (EntrantCount){id, event->entrants, now_ms} : (EntrantCount){0};
        return ok;
    }
    Query query = query_start(store, SELECT_EVENTS_WITH("?3") "WHERE events.id = ?2",
                              SQL_VALUES(SQL_INT(asking), SQL_INT(id), SQL_INT(kept->count)));
    return query_one_row(&query, read_event, event, sizeof *event, err) &&
           (event->id || error_set(err, ERR_NOT_FOUND, "there is no event %u", id));
}

void store_note_entrant(Store *store, EventId id)
{
    kept_count(store, id)->count += kept_count(store, id)->event == id;
}

Event *store_list_events(Store *store, AccountId asking, int past_max, int *count, Error *err)
{
#define IS_COMING "(state < ?2 OR (state = ?4 AND start_ms > ?5))"
    Query query = query_start(
        store,
        SELECT_EVENTS "WHERE events.id IN (SELECT id FROM events WHERE " IS_COMING " UNION ALL"
                      " SELECT id FROM (SELECT id, start_ms FROM events WHERE state = ?2 UNION ALL"
                      " SELECT id, start_ms FROM events WHERE state = ?4 AND start_ms <= ?5"
                      " ORDER BY start_ms DESC LIMIT ?3))"
                      " ORDER BY NOT " IS_COMING ", iif(" IS_COMING
                      ", start_ms, -start_ms), events.id",
        SQL_VALUES(SQL_INT(asking), SQL_INT(EVENT_FINISHED), SQL_INT(past_max),
                   SQL_INT(EVENT_ABANDONED), SQL_INT(clock_unix_ms())));
    return query_all_rows(&query, read_event, sizeof(Event), count, err);
}

Event *store_list_finished_events(Store *store, AccountId asking, EventId than_id, int most,
                                  int *count, Error *err)
{
    Query query = query_start(
        store,
        SELECT_EVENTS "WHERE state = ?2 AND (start_ms, events.id) <"
                      " (coalesce((SELECT start_ms FROM events WHERE id = ?3), 1 << 62), ?3)"
                      " ORDER BY start_ms DESC, events.id DESC LIMIT ?4",
        SQL_VALUES(SQL_INT(asking), SQL_INT(EVENT_FINISHED), SQL_INT(than_id), SQL_INT(most)));
    return query_all_rows(&query, read_event, sizeof(Event), count, err);
}

Event *store_list_rounds_from(Store *store, const Event *first, int *count, Error *err)
{
#define PLACE "coalesce(round_ms, start_ms), events.id"
    Query query = query_start(
        store,
        SELECT_EVENTS "WHERE state = ?2 AND (events.id = ?3 OR iif(?4, series = ?4, plan = ?5))"
                      " AND (" PLACE ") >= (SELECT " PLACE " FROM events WHERE id = ?3)"
                      " ORDER BY " PLACE,
        SQL_VALUES(SQL_INT(0), SQL_INT(EVENT_SCHEDULED), SQL_INT(first->id), SQL_INT(first->series),
                   SQL_INT(first->plan)));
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
           store_clear_seats(store, id, err);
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
    return query_run(store,
                     "UPDATE events SET round_ms = coalesce(round_ms, start_ms), start_ms = ?"
                     " WHERE id = ?",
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
