/* The server's signs of life. Each thread writes its own, and any may read them. All zero is new.
 */
#pragma once

#include <stdatomic.h>
#include <stdint.h>

typedef struct {
    _Atomic int64_t race_beat_ms, club_beat_ms; /* monotonic; with no races, the first rests */
    _Atomic int64_t ticks, late_ticks, tick_work_ns;
    atomic_int races, riders; /* pens, training and bots included */
    atomic_int connections;
    atomic_int unstored_races; /* whose results the database is refusing */
} Vitals;
