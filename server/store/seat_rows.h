/* Who has which number in a race that is not over. Its log has no names, so a restart needs these.
 */
#pragma once

#include "server/store/event_rows.h"

typedef struct {
    RiderNumber rider;
    AccountId account;
    char name[NAME_SIZE]; /* only read */
    Look look;
    int rating;
    Body body;
    int64_t seated_ms;
} SeatRow;

/* Replaces whoever had the number in an earlier pen of the event. */
bool store_put_seat(Store *store, EventId id, const SeatRow *seat, Error *err);
SeatRow *store_list_seats(Store *store, EventId id, int *count, Error *err); /* free() it */
/* An event under way in which the account has a seat, or 0. */
bool store_find_race_under_way(Store *store, AccountId account, EventId *id, Error *err);
