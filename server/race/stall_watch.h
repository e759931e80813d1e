/* Finds the stalls of one person's link, and places the late readings in race time. The sender's
 * clock says where a late reading belongs, but not what it is worth: that is the span that the next
 * reading vouches for, or else one step of a steady sender, once, in time that has passed. So no
 * order, rate or times stretch a backlog. It reads no clock. */
#pragma once

#include "server/race/race.h"

/* What a sender says about the time of an input. All zero says nothing. */
typedef struct {
    uint32_t measured_ms;     /* on the sender's clock, which wraps */
    uint32_t held_ms, held_w; /* the input before this one: how long it held, and its watts */
} InputStamp;

/* One input with watts, as it reaches the race. */
typedef struct {
    int64_t arrived_ms; /* on the monotonic clock */
    uint32_t tick;
    InputStamp stamp;
    Pedalling pedalling;
} Reading;

/* All zero has heard nothing. */
typedef struct {
    Reading last;
    double step_ms; /* between arrivals, outside stalls */
    int steps_heard;
    double lag_ms;       /* by which the last reading was late */
    double bridge_ms;    /* left for the small gaps between late readings */
    Reading anchor;      /* the last before the stall, as if it had not lagged */
    double placed_ms;    /* the newest reading of the stall, after the anchor */
    double covered_tick; /* where the last span that was vouched for ends */
    int64_t ended_ms;    /* the last silence */
    bool is_behind;      /* the readings since then have yet to catch up */
} StallWatch;

/* Call for every reading. True if it is part of a stall, which is then to be settled with the watts
 * of `late`: those of this reading, or of the one before if it says how long that held. */
bool stall_watch_hear(StallWatch *watch, Reading reading, double time_scale, Stall *stall,
                      Pedalling *late);
/* The silence so far, which no reading has ended. False if none came before it. */
bool stall_watch_silence(const StallWatch *watch, uint32_t now_tick, Stall *stall);
