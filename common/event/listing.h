/* Events and logins as a server lists them, and the one way that every command prints them. */
#pragma once

#include "common/event/categories.h"
#include "common/event/result_output.h"
#include "common/event/setup.h"

enum {
    EVENT_NAME_LENGTH_MAX = 100,
    EVENT_NAME_SIZE = 4 * EVENT_NAME_LENGTH_MAX + 1,
    LOGIN_LABEL_SIZE = 64,
};

/* These values are stored and on the wire. */
typedef enum { EVENT_SCHEDULED, EVENT_RACING, EVENT_FINISHED, EVENT_ABANDONED } EventState;

/* An event is the club's: it is stored, shared and scored. Training is one rider's: it has no id
 * and leaves nothing on the server, and its rider may pause it and see the bots' plans. */
typedef enum { KIND_EVENT, KIND_TRAINING } RideKind;

typedef struct {
    uint32_t id, replaced_by;
    char name[EVENT_NAME_SIZE], course[EVENT_NAME_SIZE], series[EVENT_NAME_SIZE];
    EventState state;
    int64_t start_unix_ms;
    /* Count down with these, which hold if our own clock is wrong. A client's list of events sets
     * the second, on its monotonic clock. */
    int64_t starts_in_ms, heard_ms;
    int laps, bots, level;
    int minutes; /* unless 0, the race is over this time, and laps and distance are only a bound */
    double wkg;  /* unless 0, it stands instead of the level */
    Weather weather;
    double distance_m, ascent_m; /* the whole race */
    int entrants;                /* people */
    Company company;
    RaceFormat format;
    bool entered, has_changed; /* the second, since they entered */
    bool categories, primes, trainers_only, is_quick, is_final;
    Categories pens; /* their names, if it has categories */
    int late_s;
    int counts, team_size;
    bool fill_teams, keep_together;
    char leader[NAME_SIZE];        /* of a group ride; empty for a bot */
    char workout[EVENT_NAME_SIZE]; /* its name */
    int from_s;                    /* of a race that is ridden again: its time in the pen */
    uint32_t fingerprint;          /* tells it from another that has had its id */
    TimingLines lines;
} ListedEvent;

typedef struct {
    int64_t time_unix_ms;
    char address[LOGIN_LABEL_SIZE];
    char outcome[LOGIN_LABEL_SIZE]; /* "signed up", "logged in", "wrong password", "logged out" */
} ListedLogin;

enum { EVENT_LENGTH_SIZE = 32, EVENT_RULES_SIZE = 128 };

const char *listing_state_name(EventState state);
/* "11.8 km" or "45 min". Returns `out`. */
char *listing_event_length(char out[EVENT_LENGTH_SIZE], const ListedEvent *event);
/* "handicap, primes"; empty for a plain scratch race. Returns `out`. */
char *listing_event_rules(char out[EVENT_RULES_SIZE], const ListedEvent *event);
Scoring listing_scoring(const ListedEvent *event); /* it points into the event */
json_t *listing_event_to_json(const ListedEvent *event);
void listing_print_events(const ListedEvent *events, int count, bool json);
void listing_print_logins(const ListedLogin *logins, int count, bool json);
void listing_print_results(const ListedEvent *event, const Result *results, int count, bool json);
