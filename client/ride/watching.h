/* Somebody else's race, live or from its log, as the same view that a ride gives. `you` is then
 * the rider who is being followed. */
#pragma once

#include "client/ride/ride.h"

typedef struct Watching Watching;

/* Of a replay. All zero while the race is live. */
typedef struct {
    bool is_replay, is_paused;
    double speed, length_s;
    bool is_loading;
} Playback;

/* `link` is borrowed. A finished event is replayed, and any other watched live. */
Watching *watching_start(Link *link, const ListedEvent *event);
void watching_destroy(Watching *watching);
/* Moves a replay on to `now_ms`. What it points to holds until the next call. */
const RideView *watching_view(Watching *watching, int64_t now_ms);
void watching_follow(Watching *watching, RiderNumber rider);

/* These are for a replay only. */
Playback watching_playback(const Watching *watching);
void watching_pause(Watching *watching, bool paused);
void watching_seek(Watching *watching, double time_s);
/* Doubles or halves it, from a quarter to 32 times. */
void watching_change_speed(Watching *watching, int steps);
