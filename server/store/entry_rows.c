#include "server/store/entry_rows.h"

#include "server/store/membership_columns.h"

bool store_put_entry(Store *store, EventId id, const EntryRow *entry, Error *err)
{
    return query_run(store,
                     "INSERT INTO entries (event, account, rating, category) VALUES (?, ?, ?, ?)"
                     " ON CONFLICT DO UPDATE SET rating = ?3, category = iif(?4, ?4, category),"
                     " changes = 0",
                     SQL_VALUES(SQL_INT(id), SQL_INT(entry->account), SQL_INT(entry->rating),
                                SQL_INT(entry->category)),
                     err);
}

bool store_edit_entry(Store *store, EventId id, const EntryRow *entry, Error *err)
{
    return query_run(store,
                     "UPDATE entries SET category = ?, start_s = iif(?, ?, NULL)"
                     " WHERE event = ? AND account = ?",
                     SQL_VALUES(SQL_INT(entry->category), SQL_INT(entry->has_own_start),
                                SQL_INT(entry->start_s), SQL_INT(id), SQL_INT(entry->account)),
                     err) &&
           (sqlite3_changes(store->database) ||
            error_set(err, ERR_NOT_FOUND, "that rider has not entered event %u", id));
}

bool store_note_changes(Store *store, const Event *event, EventChanges changes, Error *err)
{
    return query_run(store,
                     "UPDATE entries SET changes = changes | ?, category = iif(?, category, 0),"
                     " start_s = iif(?, start_s, NULL) WHERE event = ?",
                     SQL_VALUES(SQL_INT(changes), SQL_INT(event->setup.categories),
                                SQL_INT(FORMATS[event->setup.format].start != START_TOGETHER),
                                SQL_INT(event->id)),
                     err);
}

static void read_entry(Query *query, void *row)
{
    EntryRow *entry = row;
    entry->account = query_int(query);
    query_text(query, entry->name, sizeof entry->name);
    entry->rating = (int)query_int(query);
    entry->category = (int)query_int(query);
    entry->has_own_start = query_int(query);
    entry->start_s = (int)query_int(query);
    entry->membership = query_membership(query);
}

bool store_get_entry(Store *store, EventId id, AccountId account, EntryRow *entry, Error *err)
{
    Query query = query_start(store,
                              "SELECT account, '', rating, category, 0, 0, 0, '', 0 FROM entries"
                              " WHERE event = ? AND account = ?",
                              SQL_VALUES(SQL_INT(id), SQL_INT(account)));
    return query_one_row(&query, read_entry, entry, sizeof *entry, err);
}

EntryRow *store_list_entries(Store *store, EventId id, int *count, Error *err)
{
    Query query = query_start(store,
                              "SELECT account, accounts.name, entries.rating, category,"
                              " start_s IS NOT NULL, start_s, " MEMBERSHIP_COLUMNS
                              " FROM entries JOIN accounts ON accounts.id = account"
                              " LEFT JOIN teams ON teams.id = accounts.team"
                              " WHERE event = ? ORDER BY accounts.name_key",
                              SQL_VALUES(SQL_INT(id)));
    return query_all_rows(&query, read_entry, sizeof(EntryRow), count, err);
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

bool store_unbar_rider(Store *store, EventId id, const Account *account, Error *err)
{
    return query_run(store, "DELETE FROM removals WHERE event = ? AND account = ?",
                     SQL_VALUES(SQL_INT(id), SQL_INT(account->id)), err) &&
           (sqlite3_changes(store->database) ||
            error_set(err, ERR_NOT_FOUND, "%s has not been removed from event %u", account->name,
                      id));
}

EntryRow *store_list_barred(Store *store, EventId id, int *count, Error *err)
{
    Query query = query_start(store,
                              "SELECT account, name, 0, 0, 0, 0, 0, '', 0 FROM removals"
                              " JOIN accounts ON id = account WHERE event = ? ORDER BY name_key",
                              SQL_VALUES(SQL_INT(id)));
    return query_all_rows(&query, read_entry, sizeof(EntryRow), count, err);
}

bool store_check_not_barred(Store *store, EventId id, AccountId account, Error *err)
{
    Query query = query_start(store, "SELECT 1 FROM removals WHERE event = ? AND account = ?",
                              SQL_VALUES(SQL_INT(id), SQL_INT(account)));
    bool is_barred = query_next_row(&query);
    return query_finish(&query, err) &&
           (!is_barred || error_set(err, ERR_DENIED, REMOVED_SENTENCE));
}

static void read_membership(Query *query, void *row)
{
    *(Membership *)row = query_membership(query);
}

bool store_get_membership(Store *store, AccountId account, Membership *membership, Error *err)
{
    Query query = query_start(store,
                              "SELECT " MEMBERSHIP_COLUMNS " FROM accounts"
                              " JOIN teams ON teams.id = team WHERE accounts.id = ?",
                              SQL_VALUES(SQL_INT(account)));
    return query_one_row(&query, read_membership, membership, sizeof *membership, err);
}

bool store_wears_leaders_jersey(Store *store, const Event *event, AccountId account, int category,
                                bool *wears, Error *err)
{
    int64_t count = 0;
    bool ok = query_number(store,
                           "SELECT 1 FROM series_leaders WHERE series = ? AND account = ?"
                           " AND ?3 IN (0, category)",
                           SQL_VALUES(SQL_INT(event->series), SQL_INT(account), SQL_INT(category)),
                           &count, err);
    *wears = count;
    return ok;
}

bool store_copy_entries(Store *store, EventId from, EventId to, Error *err)
{
    const SqlValue *events = SQL_VALUES(SQL_INT(from), SQL_INT(to));
    return query_run(store,
                     "INSERT INTO removals SELECT ?2, account FROM removals WHERE event = ?1",
                     events, err) &&
           query_run(
               store,
               "INSERT INTO entries SELECT ?2, account, rating, category, start_s, 0 FROM entries"
               " WHERE event = ?1 AND account NOT IN"
               " (SELECT account FROM removals WHERE event = ?2)",
               events, err);
}

/* ---- Seats ---- */

bool store_put_seat(Store *store, EventId id, const SeatRow *seat, Error *err)
{
    return query_run(
        store, "REPLACE INTO seats VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, nullif(?, 0), ?)",
        SQL_VALUES(SQL_INT(id), SQL_INT(seat->rider), SQL_INT(seat->account),
                   SQL_INT(look_pack(seat->look)), SQL_INT(seat->rating),
                   SQL_REAL(seat->body.mass_kg), SQL_REAL(seat->body.height_cm),
                   SQL_REAL(seat->body.ftp_w), SQL_INT(seat->seated_ms),
                   SQL_INT(seat->membership.id), SQL_INT(seat->membership.team.number)),
        err);
}

bool store_set_seat_team(Store *store, EventId id, RiderNumber rider, const Membership *membership,
                         Error *err)
{
    return query_run(
        store,
        "UPDATE seats SET team = nullif(?, 0), team_number = ? WHERE event = ? AND rider = ?",
        SQL_VALUES(SQL_INT(membership->id), SQL_INT(membership->team.number), SQL_INT(id),
                   SQL_INT(rider)),
        err);
}

bool store_clear_seats(Store *store, EventId id, Error *err)
{
    return query_run(store, "DELETE FROM seats WHERE event = ?", SQL_VALUES(SQL_INT(id)), err);
}

static void read_seat(Query *query, void *row)
{
    SeatRow *seat = row;
    seat->rider = (RiderNumber)query_int(query);
    seat->account = query_int(query);
    query_text(query, seat->name, sizeof seat->name);
    seat->look = look_unpack((uint32_t)query_int(query));
    seat->rating = (int)query_int(query);
    seat->body.mass_kg = query_real(query);
    seat->body.height_cm = query_real(query);
    seat->body.ftp_w = query_real(query);
    seat->seated_ms = query_int(query);
    seat->membership = query_membership(query);
    seat->membership.team.number = (TeamNumber)query_int(query);
}

SeatRow *store_list_seats(Store *store, EventId id, int *count, Error *err)
{
    Query query =
        query_start(store,
                    "SELECT rider, account, accounts.name, seats.look, seats.rating, seats.mass_kg,"
                    " seats.height_cm, seats.ftp_w, seated_ms, " MEMBERSHIP_COLUMNS ", team_number"
                    " FROM seats JOIN accounts ON accounts.id = account"
                    " LEFT JOIN teams ON teams.id = seats.team WHERE event = ?",
                    SQL_VALUES(SQL_INT(id)));
    return query_all_rows(&query, read_seat, sizeof(SeatRow), count, err);
}

bool store_find_race_under_way(Store *store, AccountId account, EventId *id, Error *err)
{
    Query query = query_start(store,
                              "SELECT event FROM seats JOIN events ON id = event"
                              " WHERE account = ? AND state = ?",
                              SQL_VALUES(SQL_INT(account), SQL_INT(EVENT_RACING)));
    return query_one_row(&query, query_read_event_id, id, sizeof *id, err);
}
