/* One ride with no window. Its step sends the sensors' readings to the server and the
 * road to the trainer, and records the ride, so nothing waits for a frame. */
#pragma once

#include "client/devices/sensors.h"
#include "client/link/race_client.h"
#include "client/ride/player.h"
#include "client/ride/race_story.h"
#include "client/store/summary.h"
#include "common/formats/route.h"

typedef struct Ride Ride;

typedef struct {
    Link *link;               /* logged in, or about to be; one ride at a time */
    Sensors *sensors;         /* both are borrowed, and must outlive the ride */
    const RideAgain *again;   /* or NULL, for... */
    const Training *training; /* ...this; or NULL, to enter... */
    uint32_t event_id;        /* ...this event, or go back to it after a crash */
    Profile profile;          /* whose journal, history and ghosts */
    Look look;
    int category;           /* to ride up; 0 for your own */
    const Workout *workout; /* for training; or NULL. It is copied */
    Pulses pulses;          /* for an event's workout */
    bool follows_road;      /* in a workout too, which then only shows its targets */
    const char *fit_path;   /* NULL: a new file among the stored rides */
    bool keeps_bookmark;    /* so that training can be gone back to after a crash */
    bool resumes_training;  /* that of the bookmark, instead of `training` or the event */
} RideOptions;

typedef enum {
    RIDE_JOINING,
    RIDE_WAITING, /* entered, but the pen is still shut */
    RIDE_PEN,
    RIDE_RACING,
    RIDE_PAUSED,
    RIDE_FINISHED, /* you have your outcome; others are still out there */
    RIDE_OVER,     /* the results are final, or you have left */
    RIDE_FAILED,
} RidePhase;

typedef struct {
    double power_w, cadence_rpm;
    bool power_is_estimated;
    double heart_rate_bpm; /* 0: unknown */
    double speed_mps;
    double distance_m;  /* 0 to the race's distance */
    double remaining_m; /* to the finish */
    double remaining_s; /* the same, in a race over a time */
    double grade;       /* rise over run */
    int lap;            /* from 1 */
    int position;       /* from 1; 0 in the pen */
    int draft_pct;      /* air resistance saved */
    int spare_w;        /* what holding a wheel leaves unused */
    int reserve_pct;
    double headwind_mps;
    double avg_power_w;
    BrakingReason braking;
    Intent intent; /* none from a server that takes none */
    Situation situation;
    RiderNumber wheel;
    LinePlace line_place;
} RideNumbers;

/* Your best ride over the same distance, in a training race. */
typedef struct {
    double time_s; /* for all of it; 0 if there is none */
    double distance_m, speed_mps;
    double gap_s; /* negative is ahead of you */
} GhostView;

typedef struct {
    RidePhase phase;
    RideKind kind;
    int moves;   /* the organiser's restarts and changes: after each, all this begins again */
    Error error; /* why it is RIDE_FAILED, or RIDE_OVER before the results were final */
    LinkState link_state; /* while LINK_RECONNECTING, the riders stand still */
    double silent_s;      /* race time since the server was last heard from */
    Warnings warnings;    /* what cleaning changed in a route file */
    bool is_held_up;      /* an event's picture stands still, as in a takeover */
    bool can_pause, paused_by_itself;
    Body body;

    ListedEvent event;     /* from RIDE_WAITING on: name, laps, distance, weather */
    double pen_opens_in_s; /* RIDE_WAITING; real seconds */
    double countdown_s;    /* RIDE_WAITING and RIDE_PEN; real seconds to the gun */

    double wait_s; /* race time until your own start; in the pen, from the gun */

    /* NULL until RIDE_PEN, then the same until a move. The rest of this group needs it. A
     * rider who leaves early, or comes back to a race that is over, may never get one. */
    const Course *course;
    double race_time_s;       /* the moment that `riders` show */
    const FieldRider *riders; /* by rising number; those with RIDER_OUT are left out */
    int rider_count;
    const Passings *passings; /* where they have been */
    const FieldRider *you;    /* among `riders`, even when out; rides on after a finish */
    const FieldRider *mates;  /* your team-mates, also those who are still in the pen */
    int mate_count;
    RideNumbers numbers;
    Scoreboard board;
    const BotThoughts *thoughts;
    const Chat *chat;

    GhostView ghost;

    const Player *player; /* NULL without a workout; the next three need one */
    PlayerMoment step;
    bool follows_road;
    double tested_ftp_w; /* 0 until a ramp test is over */

    const Result *results; /* in order; outcomes so far, until `results_final` */
    int result_count;
    bool results_final;
    const Result *your_result; /* among `results`, or NULL */
    const TeamResult *teams;   /* in order; until `results_final`, only those that have a time */
    int team_count;

    /* The file is written once you have an outcome, leave or fail, if you rode at all. */
    char fit_path[PATH_SIZE];   /* empty until then */
    Error fit_error;            /* ERR_NONE unless that went wrong */
    const RideSummary *summary; /* NULL until then */
    int saves;                  /* how often it has been written */
    double beaten_s;            /* the time of your best ride, if this one was faster */
} RideView;

/* Whether places are at stake: not in a group ride, nor in training that is no race. */
static inline bool ride_is_a_race(const ListedEvent *event)
{
    return event->company == COMPANY_RACE && format_is_scored(event->format);
}

/* Reads a route file, if that is what the course is, but does not wait for the server. NULL for
 * a broken route file, a `fit_path` that cannot be written, or training to resume that has no
 * bookmark or that another program is riding. */
Ride *ride_start(const RideOptions *options, Error *err);
/* Stops sending, and writes the FIT file if that is still to do; the view then has its path. It
 * does not give up the race: without ride_leave, the rider stays on the road as after a lost link.
 */
void ride_stop(Ride *ride);
/* Stops it first. */
void ride_destroy(Ride *ride);

/* The ride as it is now. What it points to holds until the next call, whatever steps run. */
const RideView *ride_view(Ride *ride, int64_t now_ms);

/* NULL if they are not in the view. */
const FieldRider *ride_find_rider(const RideView *view, RiderNumber number);
/* Once the view has a summary. It leaves out the cool-down. */
RaceStory ride_story(const Ride *ride);
Link *ride_link(const Ride *ride);
/* After a finish. While it is on, each second of pedalling is added to the ride, whose file is
 * written again when the rider stops. */
void ride_record_cool_down(Ride *ride, bool is_on);

/* Those that follow from where a rider is. */
RideNumbers ride_numbers_of(const FieldRider *rider, const Course *course, const ListedEvent *event,
                            double race_time_s);

void ride_say(Ride *ride, const char *text, bool to_team);
void ride_nudge(Ride *ride, int direction); /* -1 left, 1 right */
void ride_intend(Ride *ride, Intent intent);
void ride_pause(Ride *ride, bool paused); /* ignored unless `can_pause` */
typedef enum {
    WORKOUT_SKIP,
    WORKOUT_REST,
    WORKOUT_HARDER,
    WORKOUT_EASIER,
    WORKOUT_TOGGLE_ERG
} WorkoutChange;

/* Ignored without one. An event's keeps to the race's clock, so it takes no skip and no rest. */
void ride_change_workout(Ride *ride, WorkoutChange change);
/* Gives up the race, or the entry before the start; a finish stands. RIDE_OVER follows within
 * two seconds, with the FIT file written. */
void ride_leave(Ride *ride);
