/* Events, as stored. Lists are released with free(). */
#pragma once

#include "common/event/listing.h"
#include "common/event/look.h"
#include "server/store/account_rows.h"
#include "server/store/course_rows.h"

enum { PROVISIONAL_MS = 48 * 3600 * 1000 };

typedef uint32_t EventId; /* 0 is none, and training */

typedef struct {
    EventId id;
    char name[EVENT_NAME_SIZE];
    EventState state;
    int64_t start_ms;
    CourseId course;
    Setup setup;
    int64_t series; /* 0 is none */
    TimingLines lines;
    AccountId host; /* of a quick race */
    double time_scale;
    int64_t final_ms; /* when its results stop being provisional; 0 until it is over */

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
    int rating; /* in the pen; 0 for a bot */
    double shown_wkg;

    /* From judging, and among the people of the category alone */
    int place, rating_change;
    uint8_t prime_places[LINES_MAX];
} ResultRow;

/* Sets event->id. */
bool store_add_event(Store *store, Event *event, Error *err);
/* ERR_NOT_FOUND when there is none. */
bool store_get_event(Store *store, EventId id, AccountId asking, Event *event, Error *err);
/* Every event to come or under way, by start; then up to `past_max` past ones, newest first. */
Event *store_list_events(Store *store, AccountId asking, int past_max, int *count, Error *err);
/* The events in a state that start at or before a time. */
Event *store_list_due_events(Store *store, EventState state, int64_t until_ms, int *count,
                             Error *err);
/* Finished or abandoned. Its results are provisional for PROVISIONAL_MS. */
bool store_end_event(Store *store, EventId id, EventState state, Error *err);
bool store_set_event_final(Store *store, EventId id, int64_t final_ms, Error *err);
/* Quick races that are not over. */
bool store_count_hosted(Store *store, AccountId host, int *count, Error *err);
bool store_set_event_start(Store *store, EventId id, int64_t start_ms, Error *err);
bool store_start_event(Store *store, EventId id, double time_scale, Error *err);
/* For a race that stopped before anything came of it. */
bool store_unstart_event(Store *store, EventId id, Error *err);
