/* What a member's results add up to. A cancelled race counts nowhere. Lists are released with
 * free(). */
#pragma once

#include "server/records/career.h"
#include "server/store/event_rows.h"

typedef struct {
    bool is_rated;
    int points;
    double shown_wkg; /* the best threshold that a recent race has proved */
} Form;

bool store_get_form(Store *store, AccountId account, int64_t since_ms, Form *form, Error *err);
bool store_get_tally(Store *store, AccountId account, Tally *tally, Error *err);
/* Newest first. */
PastRide *store_list_past_rides(Store *store, AccountId account, int most, int *count, Error *err);
/* These two take a judged row. The second also moves the member's rating by the difference. */
bool store_set_places(Store *store, EventId event, const ResultRow *row, Error *err);
bool store_set_rating_change(Store *store, EventId event, const ResultRow *row, Error *err);
