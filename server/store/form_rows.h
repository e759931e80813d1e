/* What a member's results add up to. Lists are released with free(). */
#pragma once

#include "server/store/event_rows.h"

typedef struct {
    bool is_rated;
    int points;
    double shown_wkg; /* the best threshold that a recent race has proved */
} Form;

typedef struct {
    int starts, wins, podiums;
} Tally;

typedef struct {
    EventId event;
    char event_name[EVENT_NAME_SIZE];
    int64_t start_ms;
    ResultStatus status; /* with rulings applied */
    int place, category, rating, rating_change;
} PastRide;

bool store_get_form(Store *store, AccountId account, int64_t since_ms, Form *form, Error *err);
bool store_get_tally(Store *store, AccountId account, Tally *tally, Error *err);
/* Newest first. */
PastRide *store_list_past_rides(Store *store, AccountId account, int most, int *count, Error *err);
/* Stores a judged row's place and rating change, and moves the member's rating by the difference.
 */
bool store_set_score(Store *store, EventId event, const ResultRow *row, Error *err);
