/* Ending an event that is not being run: because the server is down, or cannot take it up again. */
#pragma once

#include "server/store/data_folder.h"

/* People who have a stored finish. */
bool ending_count_finishers(Store *store, EventId id, int *count, Error *err);
/* It counts with the results that it has. Everybody else who had a seat is DNF, as far along the
 * road as its log has them. */
bool ending_finish(Store *store, const DataFolder *folder, const Event *event, Error *err);
