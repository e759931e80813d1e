/* A race that the server stopped in the middle of, brought back from its log. */
#pragma once

#include "server/club/custody.h"
#include "server/club/live_race.h"
#include "server/store/data_folder.h"

/* Paused if anybody is still racing; or, if it is too late for that and somebody has finished,
 * ended. NULL with ERR_NOT_FOUND if the log does not reach the gun and
 * nobody has a result, so that the race can simply be started again. */
LiveRace *recovery_rebuild(RaceId id, OrderSink orders, const Event *event, Store *store,
                           const DataFolder *folder, Error *err);
/* One that has gone on elsewhere meanwhile, and so needs no riding again. NULL with ERR_NOT_FOUND
 * if `custody` does not have it. */
LiveRace *recovery_adopt(Custody custody, OrderSink orders, const Event *event, Store *store,
                         const DataFolder *folder, Error *err);
