/* The inside of a ride, for ride.c, which runs it, and ride_view.c, which shows it. */
#pragma once

#include "client/ride/coach.h"
#include "client/ride/cool_down.h"
#include "client/ride/ride.h"
#include "client/store/ghosts.h"

#include <pthread.h>

/* What the thread tells the view. */
typedef struct {
    SensorReading reading;
    double avg_power_w;
    bool saved;
    Error fit_error;
    double beaten_s;
} Report;

struct Ride {
    Profile profile;
    Link *link;
    Sensors *sensors;
    Entrant *entrant;
    RideKind kind;
    uint32_t event_id;
    Body body; /* as in Training */
    char *fit_path;
    const atomic_bool *leave_when;

    pthread_t thread;
    atomic_bool stopping;
    atomic_int nudge;
    pthread_mutex_t lock;
    Report shared;       /* under the lock */
    Coach coach;         /* likewise */
    RideSummary summary; /* the thread's until `saved` has been shared, and then the viewer's */

    /* The thread's own */
    Report report;
    Recorder *recorder;
    bool journal_opened, saw_pen, heard_gun, recording, race_is_done;
    int64_t sent_ms, recorded_ms, woke_ms, paused_ms;

    /* The viewer's own */
    RideView view;
    EntrantLists lists;
    CoolDown cool_down;
    Player shown_player;
    Ghost ghost;
    bool looked_for_ghost;
};

static inline Body ride_body(const Ride *ride, const LinkStatus *link)
{
    return training_body(ride->body, link->logged_in ? link->body : BODY_DEFAULT);
}
