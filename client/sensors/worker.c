/* Threads without signals, and waits that can be cut short. */
#include "client/sensors/worker.h"

#include "common/base/clock.h"

#include <signal.h>
#include <string.h>

bool halt_is_due(Halt halt)
{
    return halt.is_due && halt.is_due(halt.owner);
}

bool halt_sleep(Halt halt, int duration_ms)
{
    int64_t until_ms = clock_monotonic_ms() + duration_ms;
    while (!halt_is_due(halt)) {
        if (clock_monotonic_ms() >= until_ms)
            return true;
        clock_sleep_ms(WORKER_POLL_MS);
    }
    return false;
}

bool worker_start(pthread_t *out, void *(*run)(void *), void *argument, Error *err)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int failure = pthread_create(out, NULL, run, argument);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return !failure ||
           error_set(err, ERR_IO, "cannot start a thread for the sensors: %s", strerror(failure));
}
