/* A rider's efforts on their way to the server. Those of the last seconds are kept, because a
 * connection that dies takes some with it, and the server can still settle them. */
#pragma once

#include "client/link/entrant.h"

enum { EFFORTS_KEPT = 100 }; /* ten seconds of them, which is as far back as a server settles */

/* All zero is empty. */
typedef struct {
    Effort efforts[EFFORTS_KEPT];
    unsigned count; /* in all */
} EffortLog;

void effort_log_add(EffortLog *log, Effort effort);
Effort effort_log_newest(const EffortLog *log);
void effort_send(Link *link, Effort effort);
/* For a listener, on a new connection: sends again what may have been lost since the server was
 * last heard from. Nothing, if that is longer ago than the log goes back. */
void effort_log_repeat(const EffortLog *log, Link *link, int64_t heard_ms);
