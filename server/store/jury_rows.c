#include "server/store/jury_rows.h"

#include "common/base/clock.h"
#include "common/base/memory.h"
#include "server/store/query.h"

bool store_add_ruling(Store *store, EventId event, Ruling *ruling, Error *err)
{
    bool ok =
        query_run(store,
                  "INSERT INTO rulings (event, rider, penalty_s, reason, time_ms)"
                  " VALUES (?, ?, ?, ?, ?)",
                  SQL_VALUES(SQL_INT(event), SQL_INT(ruling->rider), SQL_REAL(ruling->penalty_s),
                             SQL_TEXT(ruling->reason), SQL_INT(clock_unix_ms())),
                  err);
    ruling->id = ok ? (uint32_t)sqlite3_last_insert_rowid(store->database) : 0;
    return ok;
}

bool store_undo_ruling(Store *store, uint32_t id, EventId *event, Error *err)
{
    Query query = query_start(
        store, "UPDATE rulings SET undone_ms = ? WHERE id = ? AND undone_ms = 0 RETURNING event",
        SQL_VALUES(SQL_INT(clock_unix_ms()), SQL_INT(id)));
    for (*event = 0; query_next_row(&query);)
        *event = (EventId)query_int(&query);
    return query_finish(&query, err) &&
           (*event || error_set(err, ERR_NOT_FOUND, "no ruling %u stands", id));
}

static void read_ruling(Query *query, void *row)
{
    Ruling *ruling = row;
    ruling->id = (uint32_t)query_int(query);
    ruling->rider = (RiderNumber)query_int(query);
    ruling->penalty_s = query_real(query);
    query_text(query, ruling->reason, sizeof ruling->reason);
    ruling->time_ms = query_int(query);
    ruling->undone_ms = query_int(query);
}

Ruling *store_list_rulings(Store *store, EventId event, int *count, Error *err)
{
    Query query = query_start(store,
                              "SELECT id, rider, penalty_s, reason, time_ms, undone_ms"
                              " FROM rulings WHERE event = ? ORDER BY id",
                              SQL_VALUES(SQL_INT(event)));
    return query_all_rows(&query, read_ruling, sizeof(Ruling), count, err);
}

/* ---- Evidence ---- */

bool store_add_trace(Store *store, EventId event, RiderNumber rider, const Trace *trace, Error *err)
{
    Buffer watts = {0};
    for (int i = 0; i < trace->count; i++)
        write_u16(&watts, trace->watts[i]);
    bool ok = query_run(store, "INSERT OR IGNORE INTO traces VALUES (?, ?, ?, ?, ?)",
                        SQL_VALUES(SQL_INT(event), SQL_INT(rider), SQL_REAL(trace->mass_kg),
                                   SQL_REAL(trace->height_cm), SQL_BLOB(watts)),
                        err);
    buffer_free(&watts);
    return ok;
}

static void read_trace(Query *query, void *row)
{
    Trace *trace = row;
    trace->mass_kg = query_real(query);
    trace->height_cm = query_real(query);
    Reader watts = query_blob(query);
    trace->count = (int)(watts.size / sizeof *trace->watts);
    trace->watts = memory_zeroed(trace->count, sizeof *trace->watts);
    for (int i = 0; i < trace->count; i++)
        trace->watts[i] = read_u16(&watts);
}

bool store_get_trace(Store *store, EventId event, RiderNumber rider, Trace *trace, Error *err)
{
    Query query = query_start(
        store, "SELECT mass_kg, height_cm, watts FROM traces WHERE event = ? AND rider = ?",
        SQL_VALUES(SQL_INT(event), SQL_INT(rider)));
    return query_one_row(&query, read_trace, trace, sizeof *trace, err);
}

bool store_add_flag(Store *store, EventId event, RiderNumber rider, const Flag *flag, Error *err)
{
    return query_run(store, "INSERT INTO flags VALUES (?, ?, ?, ?, ?, ?)",
                     SQL_VALUES(SQL_INT(event), SQL_INT(rider), SQL_INT(flag->kind),
                                SQL_INT(flag->from_s), SQL_INT(flag->length_s),
                                SQL_TEXT(flag->text)),
                     err);
}

static void read_flag(Query *query, void *row)
{
    Flag *flag = row;
    flag->rider = (RiderNumber)query_int(query);
    flag->kind = (FlagKind)query_int(query);
    flag->from_s = (int)query_int(query);
    flag->length_s = (int)query_int(query);
    query_text(query, flag->text, sizeof flag->text);
}

Flag *store_list_flags(Store *store, EventId event, int *count, Error *err)
{
    Query query = query_start(store,
                              "SELECT rider, kind, from_s, length_s, text FROM flags WHERE event = "
                              "? ORDER BY rider, rowid",
                              SQL_VALUES(SQL_INT(event)));
    return query_all_rows(&query, read_flag, sizeof(Flag), count, err);
}

static void read_edit(Query *query, void *row)
{
    BodyEdit *edit = row;
    edit->time_ms = query_int(query);
    edit->old_mass_kg = query_real(query);
    edit->old_height_cm = query_real(query);
    edit->mass_kg = query_real(query);
    edit->height_cm = query_real(query);
}

BodyEdit *store_list_body_edits(Store *store, AccountId account, int64_t since_ms, int *count,
                                Error *err)
{
    Query query =
        query_start(store,
                    "SELECT time_ms, old_mass_kg, old_height_cm, mass_kg, height_cm"
                    " FROM body_edits WHERE account = ? AND time_ms >= ? ORDER BY time_ms",
                    SQL_VALUES(SQL_INT(account), SQL_INT(since_ms)));
    return query_all_rows(&query, read_edit, sizeof(BodyEdit), count, err);
}
