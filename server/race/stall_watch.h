/* Finds the stalls of one person's link from when their readings arrive, and places the late ones
 * in race time. The sender's clock is believed only for where in a real silence a reading belongs.
 * Each reading stands for one step of the rate at which they usually arrive, so false times cannot
 * stretch the good ones or squeeze the poor ones. It reads no clock. */
#pragma once

#include "server/race/race.h"

/* One input with watts, as it reaches the race. */
typedef struct {
    int64_t arrived_ms;   /* on the monotonic clock */
    uint32_t measured_ms; /* on the sender's clock, which wraps; 0 if not given */
    uint32_t tick;
} Reading;

/* All zero has heard nothing. */
typedef struct {
    Reading last;
    double step_ms; /* between arrivals, outside stalls */
    int steps_heard;
    Reading anchor;   /* the last before the stall */
    double placed_ms; /* the newest reading of the stall, after the anchor */
    int64_t ended_ms; /* the last silence */
    bool is_behind;   /* the readings since then have yet to catch up */
    bool may_repeat;  /* a new connection begins with readings that may have come before */
} StallWatch;

/* Call for every reading. True if it is part of a stall, which is then to be settled. */
bool stall_watch_hear(StallWatch *watch, Reading reading, double time_scale, Stall *stall);
void stall_watch_reconnect(StallWatch *watch);
/* The silence so far, which no reading has ended. False if none came before it. */
bool stall_watch_silence(const StallWatch *watch, uint32_t now_tick, Stall *stall);
