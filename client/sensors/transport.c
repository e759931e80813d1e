/* Reconnection with back-off, shared by every kind of link. */
#include "client/sensors/transport.h"

#include "common/base/clock.h"
#include "common/base/maths.h"
#include "common/base/memory.h"
#include "common/base/text.h"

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

/* Whichever stick it is heard on. NULL for a device that has no zero offset to keep. */
static const char *meter_source(char out[SENSORS_SOURCE_SIZE], const Attempt *attempt)
{
    Source source = attempt->source;
    source.place[0] = '\0';
    return attempt->notes.keep && source.profile == CHANNEL_ANT_POWER ? source_format(out, &source)
                                                                      : NULL;
}

/* An SRM sends its offset only at rest, so the last ride's serves until then. It is handed over as
 * a page, which puts it in the sensor log for a replay. */
static void recall_offset(Attempt *attempt)
{
    char source[SENSORS_SOURCE_SIZE], note[NOTE_SIZE];
    int64_t offset_hz;
    if (!meter_source(source, attempt) ||
        !attempt->notes.recall(attempt->notes.owner, NOTE_ZERO_OFFSET_HZ, source, note) ||
        !text_to_integer(note, &offset_hz) || offset_hz <= 0 || offset_hz >= UINT16_MAX)
        return;
    uint8_t page[ANT_PAGE_SIZE];
    ant_encode_kept_offset((int)offset_hz, page);
    device_take_packet(attempt->device, CHANNEL_ANT_POWER, page, sizeof page);
}

static void keep_offset(Attempt *attempt)
{
    char source[SENSORS_SOURCE_SIZE], note[NOTE_SIZE];
    double offset_hz = device_status(attempt->device).history.offset_hz;
    if (offset_hz > 0 && meter_source(source, attempt))
        attempt->notes.keep(attempt->notes.owner, NOTE_ZERO_OFFSET_HZ, source,
                            text_format(note, sizeof note, "%.0f", offset_hz));
}

static void *keep_connected(void *argument)
{
    static void (*const links[])(Attempt *) = {[SOURCE_DIRCON] = dircon_link_run,
                                               [SOURCE_BLUETOOTH] = bluez_link_run,
                                               [SOURCE_ANT] = ant_link_run};
    Transport *transport = argument;
    Attempt *attempt = &transport->attempt;
    recall_offset(attempt);
    for (int pause_ms = 0; halt_sleep(attempt->halt, pause_ms);) {
        int64_t began_ms = clock_monotonic_ms();
        attempt->cause = (Error){0};
        links[attempt->source.kind](attempt);
        device_lost(attempt->device, attempt->cause.message);
        pause_ms = clock_monotonic_ms() - began_ms >= STEADY_LINK_MS ? 0 : pause_ms * 2;
        pause_ms = clamp_int(pause_ms, RETRY_FIRST_MS, RETRY_LONGEST_MS);
    }
    keep_offset(attempt);
    transport->has_ended = true;
    return NULL;
}

Transport *transport_start(Device *device, const Source *source, const SensorSetup *setup,
                           Radios *radios, Error *err)
{
    Transport *transport = memory_zeroed(1, sizeof *transport);
    char text[SENSORS_SOURCE_SIZE];
    transport->attempt =
        (Attempt){device,
                  *source,
                  radios,
                  {is_finished, device},
                  .notes = setup->notes,
                  .is_paired = setup_find(setup, source_format(text, source)) >= 0};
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
