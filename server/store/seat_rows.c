#include "server/store/seat_rows.h"

#include "server/store/query.h"

bool store_put_seat(Store *store, EventId id, const SeatRow *seat, Error *err)
{
    return query_run(store, "REPLACE INTO seats VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                     SQL_VALUES(SQL_INT(id), SQL_INT(seat->rider), SQL_INT(seat->account),
                                SQL_INT(look_pack(seat->look)), SQL_INT(seat->rating),
                                SQL_REAL(seat->body.mass_kg), SQL_REAL(seat->body.height_cm),
                                SQL_REAL(seat->body.ftp_w), SQL_INT(seat->seated_ms)),
                     err);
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
}

SeatRow *store_list_seats(Store *store, EventId id, int *count, Error *err)
{
    Query query = query_start(store,
                              "SELECT rider, account, name, look, seats.rating, seats.mass_kg,"
                              " seats.height_cm, seats.ftp_w, seated_ms FROM seats"
                              " JOIN accounts ON id = account WHERE event = ?",
                              SQL_VALUES(SQL_INT(id)));
    return query_all_rows(&query, read_seat, sizeof(SeatRow), count, err);
}

bool store_find_race_under_way(Store *store, AccountId account, EventId *id, Error *err)
{
    Query query = query_start(store,
                              "SELECT event FROM seats JOIN events ON id = event"
                              " WHERE account = ? AND state = ?",
                              SQL_VALUES(SQL_INT(account), SQL_INT(EVENT_RACING)));
    *id = query_next_row(&query) ? (EventId)query_int(&query) : 0;
    return query_finish(&query, err);
}
