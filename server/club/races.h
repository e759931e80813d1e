/* Every race that is open or under way: pens, the starting gun, and results as they come in.
 * It lives on the club's loop. */
#pragma once

#include "server/club/archive.h"
#include "server/club/custody.h"
#include "server/club/live_race.h"
#include "server/store/data_folder.h"

#include <uv.h>

typedef struct Races Races;

typedef struct {
    uv_loop_t *loop;
    Store *store;
    const DataFolder *folder;
    Archive *archive; /* or NULL */
    OrderSink orders;
    Custody custody;
    Queue *reports; /* RaceReport, from the log thread */
    double time_scale;
    RaceListener listener;
    Vitals *vitals;
} RacesOptions;

/* Races that were under way, and events that fell due while no server ran, go on after a fresh
 * countdown. One that cannot is ended if somebody has finished it, and otherwise abandoned. */
Races *races_create(const RacesOptions *options);
/* Stores the last reports. The memory goes when the loop next runs. */
void races_destroy(Races *races);
/* Call when an event has been added. */
void races_reschedule(Races *races);

LiveRace *races_find(Races *races, RaceId id);
LiveRace *races_find_event(Races *races, EventId id);
/* It stays for a while after its end, for a rider whose link dropped at the line. */
LiveRace *races_find_training(Races *races, AccountId account);

/* An event whose pen or race has the account in it. */
LiveRace *races_find_seat(Races *races, AccountId account);
bool races_has_event(Races *races);                           /* in its pen, or under way */
bool races_has_gun_within(Races *races, int64_t duration_ms); /* of an event */
int races_list_races_at_hand(Races *races, RaceId *ids, int count_max);
/* Ends a race at once, and frees `live`. Nothing more of it is stored. */
void races_discard(Races *races, LiveRace *live);
/* In every pen and race. Its riders hear of it when they next enter. */
void races_rename(Races *races, const Account *account);
/* Call when a team or its members have changed. Riders in a pen follow, until the gun. */
void races_review_teams(Races *races);
/* Out of every pen and race. */
void races_take_out(Races *races, AccountId account);

/* Ends the account's training at once, also one from before a restart. */
void races_drop_training(Races *races, AccountId account);
/* True while the account's training from before a restart is being rebuilt, which this starts. */
bool races_wake_training(Races *races, AccountId account);

LiveRace *races_open_pen(Races *races, const Event *event, Error *err);
/* Tells those in the race of new riders. */
void races_announce(Races *races, LiveRace *live);
/* Replaces the account's earlier training. Takes `course`, also on failure. `lineup` may be NULL.
 */
LiveRace *races_train(Races *races, const Account *account, Look look, const Event *event,
                      Course *course, const Lineup *lineup, Error *err);
