/* A rider's efforts on their way to the server. Those of the last seconds are kept, because a
 * connection that dies takes some with it, and the server can still settle them. */
#pragma once

#include "client/link/link.h"

typedef struct {
    int power_w, cadence_rpm, heart_rate_bpm;
    bool from_trainer, estimated, sensor_is_silent;
    int nudge;
    Intent intent;
    int target_w, end_s; /* of a workout */
    int64_t measured_ms; /* on the monotonic clock */
    int held_ms, held_w; /* how long the effort before stood, and its watts */
} Effort;

/* A server settles ten seconds back, and takes 200 at once: this leaves room for live ones. */
enum { EFFORTS_KEPT = 180 };

/* All zero is empty. */
typedef struct {
    Effort efforts[EFFORTS_KEPT];
    unsigned count; /* in all */
} EffortLog;

void effort_log_add(EffortLog *log, Effort effort);
Effort effort_log_newest(const EffortLog *log);
void effort_send(Link *link, Effort effort);
/* On a new connection: sends again what may have been lost since the server was
 * last heard from. Nothing, if that is longer ago than the log goes back. */
void effort_log_repeat(const EffortLog *log, Link *link, int64_t heard_ms);
