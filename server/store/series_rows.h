/* Series and their rounds, as stored. Lists are released with free(). */
#pragma once

#include "server/records/name_key.h"
#include "server/records/series.h"
#include "server/store/store.h"

/* Adds it if its id is 0. */
bool store_put_series(Store *store, const Series *series, const char *name_key, Error *err);
/* Its events stay, in no series. Call it inside a transaction. */
bool store_delete_series(Store *store, int64_t id, Error *err);
/* Leaves the id 0 when there is none. */
bool store_find_series(Store *store, const NameKey *key, Series *series, Error *err);
Series *store_list_series(Store *store, int *count, Error *err); /* newest first */
/* In the order of their numbers. A cancelled event keeps its number, and a restarted one hands it
 * on. */
Round *store_list_rounds(Store *store, int64_t series, int *count, Error *err);
