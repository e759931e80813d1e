#include "server/store/ruling_rows.h"

#include "common/base/clock.h"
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
