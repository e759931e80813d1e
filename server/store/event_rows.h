/* Events, as stored. Lists are released with free(). */
#pragma once

#include "server/records/event.h"
#include "server/records/series.h"
#include "server/store/account_rows.h"
#include "server/store/course_rows.h"

/* Sets event->id. */
bool store_add_event(Store *store, Event *event, Error *err);
/* All that store_add_event writes. */
bool store_edit_event(Store *store, const Event *event, Error *err);
/* With the event's name and length of it. Sets event->workout. */
bool store_add_event_workout(Store *store, Event *event, const char *text, Error *err);
/* Its text, which is empty for an event with none. Release it with free(). */
char *store_load_event_workout(Store *store, const Event *event, Error *err);
bool store_set_replacement(Store *store, EventId id, EventId replacement, Error *err);
/* ERR_NOT_FOUND when there is none. */
bool store_get_event(Store *store, EventId id, AccountId asking, Event *event, Error *err);
/* The same, but a large field is counted only once a second. In between, store_note_entrant adds to
 * the count. */
bool store_get_event_to_enter(Store *store, EventId id, AccountId asking, Event *event, Error *err);
void store_note_entrant(Store *store, EventId id);
/* Every event to come, cancelled or not, or under way, by start; then up to `past_max` past ones,
 * newest first. */
Event *store_list_events(Store *store, AccountId asking, int past_max, int *count, Error *err);
/* Newest first, from after `than_id` unless that is 0. */
Event *store_list_finished_events(Store *store, AccountId asking, EventId than_id, int most,
                                  int *count, Error *err);
/* A scheduled event, and those after it in its series, or with none, in its plan. */
Event *store_list_rounds_from(Store *store, const Event *first, int *count, Error *err);
/* The events in a state that start at or before a time. */
Event *store_list_due_events(Store *store, EventState state, int64_t until_ms, int *count,
                             Error *err);
/* Finished or abandoned. Its results are provisional for PROVISIONAL_MS. */
bool store_end_event(Store *store, EventId id, EventState state, Error *err);
/* Says that its results, as they count, have changed. */
bool store_revise_event(Store *store, EventId id, Error *err);
bool store_set_event_final(Store *store, EventId id, int64_t final_ms, Error *err);
/* Quick races that are not over: this host's, and everybody's. */
bool store_count_hosted(Store *store, AccountId host, int *own, int *all, Error *err);
/* It keeps its number in its series. */
bool store_set_event_start(Store *store, EventId id, int64_t start_ms, Error *err);
bool store_start_event(Store *store, EventId id, double time_scale, Error *err);
/* For a race that stopped before anything came of it. */
bool store_unstart_event(Store *store, EventId id, Error *err);
