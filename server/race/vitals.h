/* The server's signs of life. Each thread writes its own, and any may read them. All zero is new.
 */
#pragma once

#include <stdatomic.h>
#include <stdint.h>

/* Bucket n counts ticks that began up to LATENESS_FINEST_US << n late. */
enum { LATENESS_BUCKETS = 8, LATENESS_FINEST_US = 125 };

typedef struct {
    _Atomic int64_t race_beat_ms, club_beat_ms; /* monotonic; with no races, the first rests */
    _Atomic int64_t ticks, late_ticks, tick_work_ns;
    _Atomic int64_t lateness[LATENESS_BUCKETS], lateness_sum_ns;
    _Atomic int64_t snapshots;
    atomic_int races, riders; /* pens, training and bots included */
    atomic_int connections;
    atomic_int unstored_races; /* whose results the database is refusing */
    atomic_int unwritten_logs; /* of races, waiting in memory */
    atomic_bool disk_is_full;
    _Atomic int64_t certificate_ends_s;      /* Unix time */
    _Atomic(const char *) certificate_fault; /* a constant line for /health, or NULL */
    _Atomic(const char *) cluster_fault;     /* likewise */
} Vitals;

/* A constant line that says what is wrong, ending in a newline; NULL when all is well. */
const char *vitals_fault(const Vitals *vitals);
