/* What the threads that talk to devices have in common. */
#pragma once

#include "common/base/error.h"

#include <pthread.h>

/* A worker never waits longer than this without looking whether it is still wanted. */
enum { WORKER_POLL_MS = 25 };

/* Tells a wait when to give up. All zero never does. */
typedef struct {
    bool (*is_due)(void *owner);
    void *owner;
} Halt;

bool halt_is_due(Halt halt);
/* False if it was cut short. */
bool halt_sleep(Halt halt, int duration_ms);

/* The thread takes no signals: they stay the program's business, and a closed pipe or socket gives
 * an error instead of ending the process. */
bool worker_start(pthread_t *out, void *(*run)(void *), void *argument, Error *err);
