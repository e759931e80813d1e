/* Planning a race, and the calendar. */
#pragma once

#include "server/club/club.h"
#include "server/records/career.h"

#define ROUND_WORD ", round " /* between a round's name and its number */

enum { EVENT_PEOPLE_MAX = 20000 };

/* Both are "" for none. */
typedef struct {
    const char *text;
    const char *shared_name; /* if there is no text */
} WorkoutChoice;

typedef struct {
    const char *name;
    int64_t start_ms;
    Setup setup;
    Course *course;                 /* stored with the event; or NULL, for... */
    const char *course_name;        /* ...one of the catalogue */
    const char *series;             /* or "" */
    const int64_t *later_starts_ms; /* of more rounds like the first */
    size_t later_count;
    AccountId host;     /* unless 0, it is that rider's quick race */
    const char *leader; /* a member's name, or "" */
    WorkoutChoice workout;
} EventPlan;

typedef struct {
    Event *events; /* release with free() */
    int count;
    Rating rating; /* of whoever asks */
} Calendar;

/* Checks event->setup against its limits and the course, fills in its defaults, and works out the
 * event's course name, distance and ascent. */
bool event_resolve(Event *event, const Course *course, Error *err);
/* To a member, or with "" to a bot. */
bool event_set_leader(Club *club, Event *event, const char *name, Error *err);
bool event_check_start(int64_t start_ms, Error *err);
/* With its number, unless `round` is 0. */
bool event_set_name(Event *event, const char *name, int round, Error *err);
Event event_for_training(const Setup *setup); /* still to be resolved */
/* Gives the first round. */
bool club_create_event(Club *club, const EventPlan *plan, Event *event, Error *err);
bool club_get_event(Club *club, EventId id, AccountId asking, Event *event, Error *err);
/* A page of them, newest first, from after `than_id` unless that is 0. Release it with free(). */
Event *club_list_finished_events(Club *club, AccountId asking, EventId than_id, int *count,
                                 Error *err);
/* Every event to come, cancelled or not, or under way, by start; then up to `past_max` past ones,
 * newest first. */
bool club_get_calendar(Club *club, AccountId asking, int past_max, Calendar *calendar, Error *err);
