/* Which rides each member has kept or deleted. */
#pragma once

#include "server/records/kept_ride.h"
#include "server/store/store.h"

typedef struct {
    int count;
    int64_t fit_bytes;
} RideTotals;

/* These two leave it zero when there is none. */
bool store_get_ride(Store *store, RideKey key, KeptRide *ride, Error *err);
bool store_get_deleted_ride(Store *store, RideKey key, KeptRide *ride, Error *err);
/* Newest first. Release them with free(). */
KeptRide *store_list_rides(Store *store, AccountId account, uint32_t most, int *count, Error *err);
KeptRide *store_list_deleted_rides(Store *store, AccountId account, int *count, Error *err);
bool store_total_rides(Store *store, AccountId account, RideTotals *totals, Error *err);
bool store_put_ride(Store *store, AccountId account, const KeptRide *ride, Error *err);
/* Lists it as deleted. Beyond `remembered_max` of those, the earliest of the others is forgotten.
 * Call it inside a transaction. */
bool store_delete_ride(Store *store, RideKey key, int remembered_max, Error *err);
