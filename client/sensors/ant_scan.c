/* A channel that listens for any device of a profile keeps the first that it hears. So it is opened
 * over and over, and in time meets them all. */
#include "client/sensors/ant_scan.h"

#include "client/sensors/source.h"
#include "common/base/clock.h"

enum { LISTEN_MS = 4000, REST_MS = 400 };

typedef struct {
    AntChannel channel;
    int64_t until_ms; /* of listening, or of resting while another profile has the channel */
} Probe;

static void note_device(Finds *finds, Channel profile, int number)
{
    Find find = {.device.roles = channel_info(profile)->roles, .signal_pct = -1};
    source_format(find.device.source,
                  &(Source){.kind = SOURCE_ANT, .profile = profile, .number = number});
    finds_note(finds, &find);
}

static bool begin(Probe *probe, Channel profile, Radios *radios, Error *cause)
{
    Error refusal = {0};
    bool opened = radios_open_ant(radios, "", (AntWish){profile, .leaves_room = true},
                                  &probe->channel, &refusal);
    probe->until_ms = clock_monotonic_ms() + (opened ? LISTEN_MS : 0);
    if (opened || refusal.code == ERR_RANGE)
        return true;
    *cause = refusal;
    return false;
}

static bool listen_once(Probe *probe, Channel profile, Finds *finds, Error *cause)
{
    AntFrame frame;
    if (!ant_channel_receive(&probe->channel, &frame, cause))
        return false;
    finds_set_trouble(finds, RADIO_ANT, NULL);
    int number = ant_frame_sender(&frame).number;
    if (number)
        note_device(finds, profile, number);
    if (number || clock_monotonic_ms() >= probe->until_ms) {
        ant_channel_close(&probe->channel);
        probe->until_ms = clock_monotonic_ms() + REST_MS;
        return true;
    }
    return !ant_frame_page(&frame) || ant_channel_ask_who(&probe->channel, cause);
}

void ant_scan(Radios *radios, Finds *finds, Halt halt, Error *cause)
{
    Probe probes[CHANNEL_MEASUREMENT_COUNT] = {0};
    bool is_up = true;
    /* Backwards, since trainers come last and matter most. */
    while (is_up && halt_sleep(halt, WORKER_POLL_MS))
        for (int profile = CHANNEL_MEASUREMENT_COUNT - 1; is_up && profile >= 0; profile--) {
            Probe *probe = &probes[profile];
            if (probe->channel.stick)
                is_up = listen_once(probe, profile, finds, cause);
            else if (channel_info(profile)->ant_type && clock_monotonic_ms() >= probe->until_ms)
                is_up = begin(probe, profile, radios, cause);
        }
    for (Channel profile = 0; profile < CHANNEL_MEASUREMENT_COUNT; profile++)
        ant_channel_close(&probes[profile].channel);
}
