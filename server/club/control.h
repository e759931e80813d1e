/* An event before and while it is ridden: who starts when, and what an organiser can order. Lists
 * are released with free(). */
#pragma once

#include "server/club/live_view.h"

enum { START_GAP_MAX_S = 4 * 3600, COST_SIZE = 512 };

typedef struct {
    EntryRow entry; /* with no account for a bot */
    Gate gate;      /* its start and its pen */
    Team team;      /* a person's has another number in the race */
    bool is_in_a_wave;
} Starter;

typedef struct {
    EntryRow *entries, *removed; /* by name */
    int count, removed_count, finishers;
    int unclaimed;                                    /* carried over the line, and not back yet */
    char cancel_cost[COST_SIZE], end_cost[COST_SIZE]; /* sentences for the organiser */
} Roster;

Course *club_load_event_course(Club *club, const Event *event, Error *err);
/* Of a group workout; else empty. Release it with free(). */
char *club_load_event_workout(Club *club, const Event *event, Error *err);
/* The event's bots in their order, and then its entrants by name. */
Starter *club_list_starters(Club *club, const Event *event, const Course *course, int *count,
                            Error *err);
/* With the state and the start that it has now. Like all below, it fails once the event is over. */
bool club_get_open_event(Club *club, EventId id, Event *event, Error *err);
/* Also of an event that is over. Release it with free(). */
EntryRow *club_list_entries(Club *club, EventId id, int *count, Error *err);
/* Release it with roster_free, also after a failure. */
bool club_get_roster(Club *club, EventId id, Roster *roster, Error *err);
void roster_free(Roster *roster);
/* Of `wanted`, the category and the start are read, and the account is set. */
bool club_set_start(Club *club, EventId id, const char *name, EntryRow *wanted, Error *err);
bool club_delay_event(Club *club, EventId id, uint32_t delay_s, Event *event, Error *err);
bool club_remove_rider(Club *club, EventId id, const char *name, AccountId *account, Error *err);
/* Undoes that. Before the gun, they are entered again. */
bool club_readmit_rider(Club *club, EventId id, const char *name, AccountId *account, Error *err);
/* Its results count for nothing. With `restart_in_s`, `event` becomes a new event that starts then,
 * with the same entrants. */
bool club_cancel_event(Club *club, EventId id, uint32_t restart_in_s, Event *event, Error *err);
/* Its results count, and those still riding are DNF. They are stored by the time that
 * club_view_event no longer finds the race. */
bool club_end_event(Club *club, EventId id, Error *err);
