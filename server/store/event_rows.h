/* Events, who entered them and their results, as stored. Lists are released with free(). */
#pragma once

#include "common/event/listing.h"
#include "common/event/look.h"
#include "server/store/account_rows.h"
#include "server/store/course_rows.h"

#define REMOVED_SENTENCE "the organiser has taken you out of this race"

typedef uint32_t EventId; /* 0 is none, and training */

typedef struct {
    EventId id;
    char name[EVENT_NAME_SIZE];
    EventState state;
    int64_t start_ms;
    CourseId course;
    Setup setup;
    int64_t series; /* 0 is none */

    /* Worked out from other tables. */
    char course_name[COURSE_NAME_SIZE];
    double distance_m, ascent_m;
    int entrants;
    bool entered; /* by the account that is asking */
} Event;

typedef struct {
    AccountId account; /* 0 for a bot */
    Result result;
    Look look;
} ResultRow;

/* Sets event->id. */
bool store_add_event(Store *store, Event *event, Error *err);
/* ERR_NOT_FOUND when there is none. */
bool store_get_event(Store *store, EventId id, AccountId asking, Event *event, Error *err);
/* Every event to come or under way, by start; then up to `past_max` past ones, newest first. */
Event *store_list_events(Store *store, AccountId asking, int past_max, int *count, Error *err);
/* The scheduled events that start at or before a time. */
Event *store_list_due_events(Store *store, int64_t until_ms, int *count, Error *err);
bool store_set_event_state(Store *store, EventId id, EventState state, Error *err);
bool store_set_event_start(Store *store, EventId id, int64_t start_ms, Error *err);
/* Also gives a DNS to each entrant who has no result yet and is not among `present`. */
bool store_start_event(Store *store, EventId id, double time_scale, const AccountId *present,
                       int present_count, Error *err);
/* For after a stop: what was being raced is abandoned, with its finishes kept. */
bool store_abandon_races(Store *store, Error *err);

bool store_add_entry(Store *store, EventId id, AccountId account, Error *err);
bool store_remove_entry(Store *store, EventId id, AccountId account, Error *err);
/* Keeps the account out of the event. Once that has begun, its entry stays with its result. */
bool store_bar_rider(Store *store, EventId id, AccountId account, bool drops_entry, Error *err);
/* ERR_DENIED if it is barred. */
bool store_check_not_barred(Store *store, EventId id, AccountId account, Error *err);
/* Whoever is barred from one is barred from the other. */
bool store_copy_entries(Store *store, EventId from, EventId to, Error *err);

/* A result never changes: adding it again does nothing. */
bool store_add_result(Store *store, EventId id, const ResultRow *row, Error *err);
ResultRow *store_list_results(Store *store, EventId id, int *count, Error *err);
