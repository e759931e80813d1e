#include "server/store/ride_rows.h"

#include "server/store/query.h"

#define COLUMNS "start_s, duration_s, title, distance_m, avg_power_w, fit_bytes, utc_offset_s"
#define KEPT "SELECT " COLUMNS " FROM rides"
#define DELETED "SELECT start_s, duration_s FROM deleted_rides"
#define BY_KEY " WHERE account = ? AND start_s = ?"
#define NEWEST_FIRST " WHERE account = ? ORDER BY start_s DESC"
#define KEY_VALUES(key) SQL_VALUES(SQL_INT((key).account), SQL_INT((key).start_unix_s))

static void read_deleted(Query *query, void *row)
{
    KeptRide *ride = row;
    ride->start_unix_s = query_int(query);
    ride->duration_s = (int)query_int(query);
}

static void read_ride(Query *query, void *row)
{
    KeptRide *ride = row;
    read_deleted(query, ride);
    query_text(query, ride->title, sizeof ride->title);
    ride->distance_m = query_real(query);
    ride->avg_power_w = query_real(query);
    ride->fit_bytes = (int)query_int(query);
    ride->utc_offset_s = (int)query_int(query);
}

bool store_get_ride(Store *store, RideKey key, KeptRide *ride, Error *err)
{
    Query query = query_start(store, KEPT BY_KEY, KEY_VALUES(key));
    return query_one_row(&query, read_ride, ride, sizeof *ride, err);
}

bool store_get_deleted_ride(Store *store, RideKey key, KeptRide *ride, Error *err)
{
    Query query = query_start(store, DELETED BY_KEY, KEY_VALUES(key));
    return query_one_row(&query, read_deleted, ride, sizeof *ride, err);
}

KeptRide *store_list_rides(Store *store, AccountId account, uint32_t most, int *count, Error *err)
{
    Query query = query_start(store, KEPT NEWEST_FIRST " LIMIT ?",
                              SQL_VALUES(SQL_INT(account), SQL_INT(most)));
    return query_all_rows(&query, read_ride, sizeof(KeptRide), count, err);
}

KeptRide *store_list_deleted_rides(Store *store, AccountId account, int *count, Error *err)
{
    Query query = query_start(store, DELETED NEWEST_FIRST, SQL_VALUES(SQL_INT(account)));
    return query_all_rows(&query, read_deleted, sizeof(KeptRide), count, err);
}

static void read_totals(Query *query, void *row)
{
    RideTotals *totals = row;
    totals->count = (int)query_int(query);
    totals->fit_bytes = query_int(query);
}

bool store_total_rides(Store *store, AccountId account, RideTotals *totals, Error *err)
{
    Query query = query_start(store, "SELECT count(*), sum(fit_bytes) FROM rides WHERE account = ?",
                              SQL_VALUES(SQL_INT(account)));
    return query_one_row(&query, read_totals, totals, sizeof *totals, err);
}

bool store_put_ride(Store *store, AccountId account, const KeptRide *ride, Error *err)
{
    return query_run(
        store, "REPLACE INTO rides (account, " COLUMNS ") VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        SQL_VALUES(SQL_INT(account), SQL_INT(ride->start_unix_s), SQL_INT(ride->duration_s),
                   SQL_TEXT(ride->title), SQL_REAL(ride->distance_m), SQL_REAL(ride->avg_power_w),
                   SQL_INT(ride->fit_bytes), SQL_INT(ride->utc_offset_s)),
        err);
}

bool store_delete_ride(Store *store, RideKey key, int remembered_max, Error *err)
{
    return query_run(store,
                     "DELETE FROM deleted_rides WHERE account = ?1 AND start_s <="
                     " (SELECT start_s FROM deleted_rides WHERE account = ?1"
                     " ORDER BY start_s DESC LIMIT 1 OFFSET ?2 - 1)",
                     SQL_VALUES(SQL_INT(key.account), SQL_INT(remembered_max)), err) &&
           query_run(store,
                     "INSERT INTO deleted_rides SELECT account, start_s, duration_s"
                     " FROM rides" BY_KEY,
                     KEY_VALUES(key), err) &&
           query_run(store, "DELETE FROM rides" BY_KEY, KEY_VALUES(key), err);
}
