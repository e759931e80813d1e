/* Penalties and disqualifications, as stored. The results that they apply to never change. */
#pragma once

#include "common/event/chat.h"
#include "server/store/event_rows.h"

typedef struct {
    uint32_t id;
    RiderNumber rider;
    double penalty_s; /* 0 disqualifies */
    char reason[CHAT_SIZE];
    int64_t time_ms, undone_ms; /* undone_ms is 0 while it stands */
} Ruling;

/* Sets ruling->id. */
bool store_add_ruling(Store *store, EventId event, Ruling *ruling, Error *err);
/* Also says whose event it is. */
bool store_undo_ruling(Store *store, uint32_t id, EventId *event, Error *err);
/* Oldest first, the undone ones too. Release it with free(). */
Ruling *store_list_rulings(Store *store, EventId event, int *count, Error *err);
