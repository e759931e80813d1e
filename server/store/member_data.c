#include "server/store/member_data.h"

#include "server/store/query.h"

#define ISO(column) "strftime('%Y-%m-%dT%H:%M:%SZ', " column " / 1000, 'unixepoch')"
#define BOOLEAN(column) "json(iif(" column ", 'true', 'false'))"

/* clang-format off */
static const char export_sql[] =
    "SELECT json_object('name', name,"
    " 'role', CASE role WHEN 1 THEN 'rider' WHEN 2 THEN 'organiser' ELSE 'admin' END,"
    " 'banned', " BOOLEAN("banned") ", 'mass_kg', mass_kg, 'height_cm', height_cm, 'ftp_w', ftp_w,"
    " 'joined', " ISO("created_ms") ","
    " 'logins', (SELECT json_group_array(json_object('time', " ISO("time_ms") ","
    "   'address', address, 'outcome', outcome)) FROM logins WHERE account = ?1),"
    " 'rating', rating,"
    " 'body_edits', (SELECT json_group_array(json_object('time', " ISO("time_ms") ","
    "   'mass_kg', mass_kg, 'height_cm', height_cm)) FROM body_edits WHERE account = ?1),"
    " 'flags', (SELECT json_group_array(json_object('event', event, 'text', text))"
    "   FROM flags JOIN results USING (event, rider) WHERE account = ?1),"
    " 'entries', (SELECT json_group_array(event) FROM entries WHERE account = ?1),"
    " 'rulings', (SELECT json_group_array(json_object('event', event, 'penalty_s', penalty_s,"
    "   'disqualifies', " BOOLEAN("penalty_s = 0") ", 'reason', reason,"
    "   'undone', " BOOLEAN("undone_ms") "))"
    "   FROM rulings JOIN results USING (event, rider) WHERE account = ?1),"
    " 'results', (SELECT json_group_array(json_object('event', event, 'event_name', events.name,"
    "   'start', " ISO("events.start_ms") ", 'position', nullif(position, 0), 'status',"
    "   CASE status WHEN 1 THEN 'finished' WHEN 2 THEN 'dnf' WHEN 3 THEN 'dns' ELSE 'dsq' END,"
    "   'time_s', nullif(time_s, 0), 'distance_m', distance_m, 'avg_speed_kmh', avg_speed_kmh,"
    "   'max_speed_kmh', max_speed_kmh, 'avg_power_w', avg_power_w,"
    "   'from_trainer', " BOOLEAN("from_trainer") ","
    "   'estimated_power', " BOOLEAN("estimated_power") "))"
    "   FROM results JOIN events ON events.id = event WHERE account = ?1))"
    " FROM accounts WHERE id = ?1";
/* clang-format on */

bool store_export_member(Store *store, AccountId id, Buffer *json, Error *err)
{
    Query query = query_start(store, export_sql, SQL_VALUES(SQL_INT(id)));
    if (query_next_row(&query)) {
        Reader text = query_blob(&query);
        buffer_append(json, text.data, text.size);
    }
    write_u8(json, 0);
    return query_finish(&query, err);
}

#define OF_THE_MEMBER                                                                              \
    " WHERE (event, rider) IN (SELECT event, rider FROM results WHERE account = ?)"

static bool erase_from(Store *store, const char *sql, AccountId id, Error *err)
{
    return query_run(store, sql, SQL_VALUES(SQL_INT(id)), err);
}

bool store_erase_member(Store *store, AccountId id, Error *err)
{
    if (!store_begin(store, err))
        return false;
    bool ok = erase_from(store, "UPDATE rulings SET reason = ''" OF_THE_MEMBER, id, err) &&
              erase_from(store, "DELETE FROM traces" OF_THE_MEMBER, id, err) &&
              erase_from(store, "DELETE FROM flags" OF_THE_MEMBER, id, err) &&
              query_run(store, "UPDATE results SET name = ?, look = 0 WHERE account = ?",
                        SQL_VALUES(SQL_TEXT(FORMER_MEMBER), SQL_INT(id)), err) &&
              query_run(store, "DELETE FROM accounts WHERE id = ?", SQL_VALUES(SQL_INT(id)), err);
    if (!store_end(store, ok, err))
        return false;
    /* The write-ahead log still has the pages as they were. */
    sqlite3_wal_checkpoint_v2(store->database, NULL, SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL);
    return true;
}
