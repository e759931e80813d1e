/* Penalties and disqualifications, as stored. The results that they apply to never change. */
#pragma once

#include "server/records/jury.h"
#include "server/store/event_rows.h"

/* Sets ruling->id. */
bool store_add_ruling(Store *store, EventId event, Ruling *ruling, Error *err);
/* Also says whose event it is. */
bool store_undo_ruling(Store *store, uint32_t id, EventId *event, Error *err);
/* Oldest first, the undone ones too. Release it with free(). */
Ruling *store_list_rulings(Store *store, EventId event, int *count, Error *err);
