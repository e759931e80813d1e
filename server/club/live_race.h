/* The club's side of one race, from the opening of its pen: who has which number, and what has
 * become of them. The race itself runs elsewhere, and knows no names. */
#pragma once

#include "server/club/lineup.h"
#include "server/club/live_view.h"
#include "server/store/event_rows.h"
#include "server/store/training_files.h"

/* What the club keeps beside a seat, for the jury. */
typedef struct {
    Body body;              /* frozen, since... */
    int64_t seated_ms;      /* ...this time on the wall clock */
    Buffer watts;           /* from the rider's outcome until that is stored */
    bool has_stored_result; /* from before a restart */
} Evidence;

typedef struct LiveRace {
    struct LiveRace *next;
    RaceId id;
    OrderSink orders;
    Event event;
    Course *course;
    TrainingFileId training_file; /* 0 for an event, and on a private server */
    int64_t gun_ms, ended_ms;     /* on the monotonic clock; ended_ms is 0 until then */
    int64_t held_ms; /* the same: since when it has waited for a countdown after a restart; or 0 */

    Seat *seats;        /* rider number 1 first */
    Evidence *evidence; /* likewise */
    struct SeatIndex *index;
    struct WaveList *waves; /* NULL until the start list has been read */
    unsigned seats_version;
    int seat_count, seats_announced, capacity;
    int teams_in_a_row;   /* team numbers run from 1 to this; -1 if they may have gaps */
    bool gates_are_stale; /* the start list has changed since the race was told */
    bool teams_are_stale; /* and likewise the club's teams */
    char *workout;        /* the text of a group workout's, or NULL */
    RaceFrame *frame;     /* the latest; NULL before the gun */
    Buffer kept;          /* of a training race, once its rider is done: see RaceOpening */

    /* Outcomes are announced only after they are stored. */
    ResultRow *outcomes;
    size_t outcome_capacity;
    int outcome_count, outcomes_stored;
    bool start_stored, store_failing;
    bool is_lost; /* to the cluster that ran it */
} LiveRace;

/* What only some races have: the first three, training. All may be 0. */
typedef struct {
    TrainingFileId file;
    size_t kept_max_bytes;
    const Lineup *lineup; /* instead of the setup's bots */
    const char *workout;
} RaceParts;

/* Opens the pen with the event's bots in it. Takes `course`, also on failure. */
LiveRace *live_race_open(RaceId id, OrderSink orders, const Event *event, Course *course,
                         int64_t gun_ms, RaceParts parts, Error *err);
/* With no riders, and unknown to the race thread until live_race_reopen. Takes `course`. */
LiveRace *live_race_create(RaceId id, OrderSink orders, const Event *event, Course *course,
                           int capacity);
/* Takes the race. If it goes on with people still racing, it is paused and `held_ms` is set. */
void live_race_reopen(LiveRace *live, const RebuiltRace *rebuilt, bool goes_on);
/* Takes the race, and goes on with it as it was: in the pen, riding or paused. `likenesses`
 * are those of a lineup, or NULL. */
void live_race_reopen_training(LiveRace *live, const RebuiltRace *rebuilt, const Account *account,
                               Look look, const Likeness *likenesses);
/* Sets the countdown of a race that was reopened. */
void live_race_resume_in(LiveRace *live, int64_t countdown_ms);
void live_race_destroy(LiveRace *live);

LiveView live_race_view(const LiveRace *live); /* accepts NULL */
void live_race_apply(const LiveRace *live, RaceInput input);
void live_race_delay(LiveRace *live, int64_t delay_ms); /* before the gun; either way */
/* Has the race thread drop the race. */
void live_race_discard(const LiveRace *live);
RiderNumber live_race_find(const LiveRace *live, AccountId account); /* 0 if not in it */
/* Does nothing if `live` is NULL, or the account is not in it. */
void live_race_take_out(const LiveRace *live, AccountId account);
void live_race_rename(LiveRace *live, const Account *account); /* if it is in the race */
/* For these two there must be room. The entrant gets the seat's gate. */
void live_race_seat(LiveRace *live, Entrant entrant, Seat seat);
void live_race_join(LiveRace *live, const Account *account, Seat seat);
/* Tells the race who starts when. */
bool live_race_set_gates(LiveRace *live, Store *store, Error *err);
/* Sets the start and the pen of somebody who has entered after the gun, and has their team. */
bool live_race_late_gate(LiveRace *live, Store *store, Seat *late, Error *err);
/* After the gun: whether a wave is still to start, or takes late riders. */
bool live_race_has_open_wave(LiveRace *live, Store *store);
/* Takes the report's buffers, unless the rider has an outcome already. */
void live_race_add_outcome(LiveRace *live, OutcomeReport *outcome);
/* Stores, all or nothing, what has happened since the last call that succeeded. */
bool live_race_store(LiveRace *live, Store *store, double time_scale, Error *err);
