/* The slow work on past races, on a thread and a connection of its own: it proves each race that
 * has finished, and erases deleted members from the logs. What there is to do is in the database,
 * so a stop or a failure only puts it off. */
#pragma once

#include "server/race/vitals.h"
#include "server/store/data_folder.h"

#include <uv.h>

typedef struct Archive Archive;

Archive *archive_start(uv_loop_t *loop, const Store *store, const DataFolder *folder,
                       const Vitals *vitals, Error *err);
/* Says that there may be something to do. Accepts NULL. */
void archive_wake(Archive *archive);
/* The memory goes when the loop next runs. */
void archive_stop(Archive *archive);
/* For a command with no server. */
bool archive_erase_now(Store *store, const DataFolder *folder, Error *err);
