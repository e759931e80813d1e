/* Results as they were ridden. Lists are released with free(). */
#pragma once

#include "server/store/event_rows.h"

/* Gives a DNS to each entrant who has no result yet and is not among `present`. */
bool store_mark_absent(Store *store, EventId id, const AccountId *present, int present_count,
                       Error *err);
/* Takes that back, for somebody who joins late. */
bool store_unmark_absent(Store *store, EventId id, AccountId account, Error *err);
/* A result is added once, and never changes. */
bool store_add_result(Store *store, EventId id, const ResultRow *row, Error *err);
ResultRow *store_list_results(Store *store, EventId id, int *count, Error *err);
