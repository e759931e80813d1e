/* Series and their rounds, as stored. Lists are released with free(). */
#pragma once

#include "server/records/series.h"
#include "server/store/event_rows.h"

bool store_add_series(Store *store, const Series *series, const char *name_key, Error *err);
/* Leaves the id 0 when there is none. */
bool store_find_series(Store *store, const NameKey *key, Series *series, Error *err);
Series *store_list_series(Store *store, int *count, Error *err); /* newest first */
/* By start. An abandoned event is no round. */
Round *store_list_rounds(Store *store, int64_t series, int *count, Error *err);
