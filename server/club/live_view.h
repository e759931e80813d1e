/* A pen or a race under way, as those outside the club may see it. */
#pragma once

#include "server/club/club.h"
#include "server/race/runner.h"
#include "server/records/event.h"

typedef struct {
    AccountId account; /* 0 for a bot */
    char name[NAME_SIZE];
    Look look;
    Gate gate;
    int rating;
    TeamId team_id; /* 0 unless the team is one of the club's */
    Team team;
    bool leads_series;
    bool has_left; /* the pen, and has not come back */
    bool has_outcome;
} Seat;

/* It points into the race, so it is valid only until the next `club_` call that changes
 * anything. */
typedef struct {
    RaceId id; /* 0 if there is no such race; then all is zero */
    const Event *event;
    const Course *course;
    int64_t gun_ms;    /* on the monotonic clock */
    const Seat *seats; /* rider number 1 first */
    int seat_count;
    const ResultRow *outcomes; /* those that are stored, as they came, with their places so far */
    int outcome_count;
    const RaceFrame *frame; /* the latest; NULL before the gun */
    const char *workout;    /* the text of a group workout's, or NULL */
    struct SeatIndex *index;
    unsigned seats_version; /* another whenever a seat's name or team has changed */
} LiveView;

/* Callbacks for what happens in a race. */
typedef struct {
    void *context;
    /* The seats, or the outcomes, from index `first` on are new. */
    void (*joined)(void *context, const LiveView *live, int first);
    void (*outcomes)(void *context, const LiveView *live, int first);
    void (*ended)(void *context, const LiveView *live);
    /* It is about to be opened again, as another race. */
    void (*lost)(void *context, const LiveView *live);
} RaceListener;

LiveView club_view_race(Club *club, RaceId id);
LiveView club_view_event(Club *club, EventId id);
/* The events that are under way, or will be within seconds. Returns how many. */
int club_list_races_at_hand(Club *club, RaceId *ids, int count_max);
RiderNumber live_view_find(const LiveView *live, AccountId account); /* 0 if not in it */
/* After the gun, and until the rider has an outcome. */
bool live_view_is_racing(const LiveView *live, RiderNumber rider);
