/* Finds the stalls of one person's link, and places the late readings in race time. The sender's
 * clock says where a late reading belongs, but not what it is worth: that is the span that the next
 * reading vouches for, or else one step of a steady sender, once, in time that has passed. So no
 * order, rate or times stretch a backlog. It reads no clock.
 *
 * - A stall: an input that is 150 ms overdue, or 600 ms with no input from a client that sends
 *   no times. Inputs that trickle in more slowly than they were measured use up the same 150 ms.
 * - A late input counts at its own time, but not later than it arrived. One that is no newer
 *   than the last stands for nothing.
 * - What it stands for: the `held_ms` of the next input, up to 600 ms, if `held_w` names its
 *   watts. Times can move or shorten that span, but not lengthen it, and no two spans overlap.
 * - From a sender without `held_ms`: it stands for 100 ms, or for the sender's usual interval if
 *   that is shorter. Gaps of up to 40 ms are closed from an allowance of 100 ms, which takes 10
 *   s to refill.
 * - Held watts that no input stands for count as the lowest of the stall, and at most as the
 *   rider's median of the last 30 s. The stand-in's stay as they were.
 *
 * The race thread, which has the clock, places the late inputs. The race gets only tick counts,
 * as a logged input. A steady delay shifts all of a rider's watts alike, and credits every one. */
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
