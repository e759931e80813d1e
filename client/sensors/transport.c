/* Reconnection with back-off, shared by every kind of link. */
#include "client/sensors/transport.h"

#include "common/base/clock.h"
#include "common/base/maths.h"
#include "common/base/memory.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

/* The first retry is quick, to be back before the last watts expire. */
enum { RETRY_FIRST_MS = 100, RETRY_LONGEST_MS = 2000, STEADY_LINK_MS = 5000 };

struct Transport {
    TransportRun *run;
    Device *device;
    Source source;
    pthread_t thread;
};

static void *keep_connected(void *argument)
{
    Transport *transport = argument;
    int pause_ms = 0;
    while (!device_is_finished(transport->device)) {
        int64_t began_ms = clock_monotonic_ms();
        Error cause = {0};
        transport->run(transport->device, &transport->source, &cause);
        device_lost(transport->device, cause.message);

        int64_t ended_ms = clock_monotonic_ms();
        pause_ms = ended_ms - began_ms >= STEADY_LINK_MS ? 0 : pause_ms * 2;
        pause_ms = clamp_int(pause_ms, RETRY_FIRST_MS, RETRY_LONGEST_MS);
        while (clock_monotonic_ms() < ended_ms + pause_ms && !device_is_finished(transport->device))
            clock_sleep_ms(TRANSPORT_POLL_MS);
    }
    return NULL;
}

Transport *transport_start(TransportRun *run, Device *device, const Source *source, Error *err)
{
    Transport *transport = memory_zeroed(1, sizeof *transport);
    *transport = (Transport){.run = run, .device = device, .source = *source};

    /* The thread inherits this mask: signals stay the program's business, and a closed pipe or
     * socket gives an error instead of ending the process. */
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int failure = pthread_create(&transport->thread, NULL, keep_connected, transport);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (failure) {
        error_set(err, ERR_IO, "cannot start a thread for the trainer: %s", strerror(failure));
        free(transport);
        return NULL;
    }
    return transport;
}

void transport_join(Transport *transport)
{
    if (transport)
        pthread_join(transport->thread, NULL);
    free(transport);
}
