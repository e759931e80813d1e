/* Taking deleted members out of one race's log. */
#pragma once

#include "server/store/data_folder.h"

/* Everybody but the bots, and the members who have a result in it, loses their inputs and watts.
 * The stored verdict's hash follows. After a crash at any point, calling it again completes it. */
bool erasure_rewrite_log(Store *store, const DataFolder *folder, const Event *event, Error *err);
