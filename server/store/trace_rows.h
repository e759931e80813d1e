/* Each person's watts in a race, and the flags on them. Lists are released with free(). */
#pragma once

#include "server/records/jury.h"
#include "server/store/event_rows.h"

bool store_add_trace(Store *store, EventId event, RiderNumber rider, const Trace *trace,
                     Error *err);
/* Leaves the watts NULL when there is none; otherwise free() them. */
bool store_get_trace(Store *store, EventId event, RiderNumber rider, Trace *trace, Error *err);
bool store_add_flag(Store *store, EventId event, RiderNumber rider, const Flag *flag, Error *err);
Flag *store_list_flags(Store *store, EventId event, int *count, Error *err);
/* Oldest first. */
BodyEdit *store_list_body_edits(Store *store, AccountId account, int64_t since_ms, int *count,
                                Error *err);
