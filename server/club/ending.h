/* Ending an event that is not being run: because the server is down, or cannot take it up again. */
#pragma once

#include "server/store/data_folder.h"

/* People who have a stored finish. */
bool ending_count_finishers(Store *store, EventId id, int *count, Error *err);
/* It counts, with the results that the database or its log has. Everybody else who had a seat is
 * DNF, as far along the road as the log has them. With `may_abandon`, a race that no person has
 * finished is abandoned instead. Sets event->state. */
bool ending_close(Store *store, const DataFolder *folder, Event *event, bool may_abandon,
                  Error *err);
