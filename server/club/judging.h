/* Results as they count: as ridden, with the rulings that stand applied. */
#pragma once

#include "server/store/ruling_rows.h"

enum { PENALTY_MAX_S = 3600 };

/* Finishers first, by position. Release it with free(). */
ResultRow *judging_list_results(Store *store, EventId event, int *count, Error *err);
