/* Penalties and disqualifications, and the evidence for them: each person's watts in a race, and
 * the flags on those. The results themselves never change. Lists are released with free(). */
#pragma once

#include "server/records/jury.h"
#include "server/store/event_rows.h"

/* Sets ruling->id. */
bool store_add_ruling(Store *store, EventId event, Ruling *ruling, Error *err);
/* Also says whose event it is. */
bool store_undo_ruling(Store *store, uint32_t id, EventId *event, Error *err);
/* Oldest first, the undone ones too. Release it with free(). */
Ruling *store_list_rulings(Store *store, EventId event, int *count, Error *err);

bool store_add_trace(Store *store, EventId event, RiderNumber rider, const Trace *trace,
                     Error *err);
/* Leaves the watts NULL when there is none; otherwise free() them. */
bool store_get_trace(Store *store, EventId event, RiderNumber rider, Trace *trace, Error *err);
bool store_add_flag(Store *store, EventId event, RiderNumber rider, const Flag *flag, Error *err);
Flag *store_list_flags(Store *store, EventId event, int *count, Error *err);
/* Oldest first. */
BodyEdit *store_list_body_edits(Store *store, AccountId account, int64_t since_ms, int *count,
                                Error *err);
