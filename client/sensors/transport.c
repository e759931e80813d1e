/* Reconnection with back-off, shared by every kind of link. */
#include "client/sensors/transport.h"

#include "common/base/clock.h"
#include "common/base/maths.h"
#include "common/base/memory.h"

#include <stdatomic.h>
#include <stdlib.h>

/* The first retry is quick, to be back before the last watts expire. */
enum { RETRY_FIRST_MS = 100, RETRY_LONGEST_MS = 1000, STEADY_LINK_MS = 4000 };

struct Transport {
    Attempt attempt;
    pthread_t thread;
    atomic_bool has_ended;
};

static bool is_finished(void *device)
{
    return device_is_finished(device);
}

static void *keep_connected(void *argument)
{
    static void (*const links[])(Attempt *) = {[SOURCE_DIRCON] = dircon_link_run,
                                               [SOURCE_BLUETOOTH] = bluez_link_run,
                                               [SOURCE_ANT] = ant_link_run};
    Transport *transport = argument;
    Attempt *attempt = &transport->attempt;
    for (int pause_ms = 0; halt_sleep(attempt->halt, pause_ms);) {
        int64_t began_ms = clock_monotonic_ms();
        attempt->cause = (Error){0};
        links[attempt->source.kind](attempt);
        device_lost(attempt->device, attempt->cause.message);
        pause_ms = clock_monotonic_ms() - began_ms >= STEADY_LINK_MS ? 0 : pause_ms * 2;
        pause_ms = clamp_int(pause_ms, RETRY_FIRST_MS, RETRY_LONGEST_MS);
    }
    transport->has_ended = true;
    return NULL;
}

Transport *transport_start(Device *device, const Source *source, Radios *radios, Error *err)
{
    Transport *transport = memory_zeroed(1, sizeof *transport);
    transport->attempt = (Attempt){device, *source, radios, {is_finished, device}};
    if (worker_start(&transport->thread, keep_connected, transport, err))
        return transport;
    free(transport);
    return NULL;
}

bool transport_has_ended(const Transport *transport)
{
    return transport->has_ended;
}

void transport_join(Transport *transport)
{
    if (transport)
        pthread_join(transport->thread, NULL);
    free(transport);
}
