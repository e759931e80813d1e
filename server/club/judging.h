/* Results as they count: as ridden, with the rulings that stand applied. */
#pragma once

#include "server/store/ruling_rows.h"
#include "server/store/series_rows.h"

enum { PENALTY_MAX_S = 3600 };

void judging_sort(ResultRow *rows, int count);
/* In order, with their places and primes. Release it with free(). */
ResultRow *judging_list_results(Store *store, const Event *event, int *count, Error *err);
/* Brings members' records and ratings in line with an event that is over. Call it inside the
 * transaction that ends the event or changes a ruling. */
bool judging_score(Store *store, EventId id, Error *err);
/* Ends an event early, with the finishes that it has. Call it inside a transaction. */
bool judging_abandon(Store *store, EventId id, Error *err);
