/* A rate from a sensor's count of turns, through wraps, repeats and restarts. It reads no clock.
 * All zero has seen nothing. */
#pragma once

#include "client/protocols/cycling.h"

enum { TURNS_STOPPED_MS = 3000 };

typedef struct {
    uint32_t count_mask; /* the counter's width */
    double clock_hz;
    double max_rpm; /* more is a counter that has restarted */
} TurnsKind;

typedef struct {
    TurnCount last;
    int64_t seen_ms, turned_ms;
    bool has_rate; /* not until the counter has moved, since some devices send a dead one */
    double rpm;
} Turns;

/* What is new in one packet. */
typedef struct {
    int count;
    double duration_ms; /* since the turn before these; 0 if that cannot be told */
} NewTurns;

NewTurns turns_take(Turns *turns, TurnsKind kind, TurnCount count, int64_t now_ms);
