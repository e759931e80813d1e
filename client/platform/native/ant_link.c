/* ANT+, a device to a channel. There is no connection to make: a link is up from its first page
 * until its pages stop. */
#include "client/platform/native/drivers.h"

#include "client/platform/native/ant_stick.h"
#include "common/base/maths.h"

#include <assert.h>
#include <math.h>

#define OUT_OF_REACH "it is not in reach (wake it, and bring the stick closer)"
#define SIGNAL_SMOOTHING 0.05

enum {
    SILENCE_MS = 2900,
    PATIENCE_MS = 5000, /* of searching, before the rider is told */
    REOPEN_MS = 15000,  /* of searching, after which we check that the stick is alive */
    SEND_TRIES = 3,
    SEND_TIMEOUT_MS = 1500,
    PROBE_MS = 4000,
    PROBE_REST_MS = 400,
};

typedef struct {
    RadioLink radio;
    AntChannel channel;
    int64_t heard_ms, written_ms;
    double missed; /* the share of pages that do not arrive */
    int tries_left;
} AntLink;

static void rate_signal(AntLink *link, bool is_missed)
{
    link->missed = lerp(link->missed, is_missed, SIGNAL_SMOOTHING);
    link->radio.signal_pct = (int)lround(100 - 100 * link->missed);
}

static void send_order(AntLink *link, int tries_left, int64_t now_ms)
{
    link->tries_left = tries_left;
    link->written_ms = now_ms;
    link->radio.order.state = ORDER_SENT;
    ant_channel_send(&link->channel, ant_frame_of_page(0, link->radio.order.bytes));
}

static void take_frame(AntLink *link, const AntFrame *frame, int64_t now_ms)
{
    RadioLink *radio = &link->radio;
    int sender = ant_frame_sender(frame).number;
    if (ant_frame_page(frame) && (!sender || sender == link->channel.number)) {
        link->heard_ms = now_ms;
        radio->state = RADIO_UP;
        radio->channels = CHANNEL_BIT(link->channel.profile);
        rate_signal(link, false);
        radio_add_packet(radio, link->channel.profile, ant_frame_page(frame), ANT_PAGE_SIZE);
    }
    if (ant_frame_is_event(frame, ANT_MISSED))
        rate_signal(link, true);
    if (radio->state == RADIO_UP && ant_frame_is_event(frame, ANT_BACK_TO_SEARCH))
        radio_lose(radio, ERR_NOT_FOUND, OUT_OF_REACH);
    bool has_failed = ant_frame_is_event(frame, ANT_SEND_FAILED);
    if (radio->order.state == ORDER_SENT && has_failed && link->tries_left > 1)
        send_order(link, link->tries_left - 1, now_ms);
    else if (radio->order.state == ORDER_SENT &&
             (has_failed || ant_frame_is_event(frame, ANT_SENT)))
        radio->order.state = has_failed ? ORDER_REFUSED : ORDER_DONE;
}

static void poll_link(RadioLink *radio, int64_t now_ms)
{
    AntLink *link = (AntLink *)radio;
    const Source *source = &radio->target.source;
    assert(source->number > 0); /* to the stick, 0 means anybody's device */
    if (!link->channel.stick) {
        link->channel = (AntChannel){source->profile, source->number};
        link->heard_ms = now_ms;
        if (!ant_channel_open(&link->channel, source->place, &radio->target.ant, &radio->cause))
            radio->state = RADIO_LOST;
    }
    for (AntFrame frame = {.id = 1}; frame.id && radio->state != RADIO_LOST;)
        if (ant_channel_receive(&link->channel, now_ms, &frame, &radio->cause))
            take_frame(link, &frame, now_ms);
        else
            radio->state = RADIO_LOST;
    if (radio->state == RADIO_LOST)
        return;

    int64_t quiet_ms = now_ms - link->heard_ms;
    if (quiet_ms >= (radio->state == RADIO_UP ? SILENCE_MS : REOPEN_MS))
        radio_lose(radio, ERR_NOT_FOUND, OUT_OF_REACH);
    else if (quiet_ms >= PATIENCE_MS)
        error_set(&radio->cause, ERR_NOT_FOUND, OUT_OF_REACH);
    else if (radio->order.state == ORDER_NEW)
        send_order(link, SEND_TRIES, now_ms);
    else if (radio->order.state == ORDER_SENT && now_ms - link->written_ms >= SEND_TIMEOUT_MS)
        radio->order.state = ORDER_REFUSED;
}

static bool close_link(RadioLink *radio, int64_t now_ms)
{
    (void)now_ms;
    ant_channel_close(&((AntLink *)radio)->channel);
    return true;
}

/* ---- Searching, on the channels that links leave free ----
 * A channel that listens for any device of a profile keeps the first that it hears. So it is opened
 * over and over, and in time meets them all. */

typedef struct {
    AntChannel channel;
    int64_t until_ms; /* of listening, or of resting while another profile has the channel */
} Probe;

typedef struct {
    Probe probes[CHANNEL_MEASUREMENT_COUNT];
} AntSearch;

static void note_device(FindList *finds, Channel profile, int number)
{
    Find find = {.device.roles = channel_info(profile)->roles, .signal_pct = -1};
    source_format(find.device.source,
                  &(Source){.kind = SOURCE_ANT, .profile = profile, .number = number});
    radio_add_find(finds, &find);
}

static bool listen_once(Probe *probe, int64_t now_ms, FindList *finds)
{
    AntFrame frame;
    Error cause;
    bool listens = ant_channel_receive(&probe->channel, now_ms, &frame, &cause);
    if (!listens && cause.code != ERR_RANGE) {
        finds->troubles[RADIO_ANT] = cause;
        return false;
    }
    if (probe->channel.is_tuned)
        finds->troubles[RADIO_ANT] = (Error){0};
    int number = ant_frame_sender(&frame).number;
    if (number)
        note_device(finds, probe->channel.profile, number);
    if (!listens || number || now_ms >= probe->until_ms) {
        ant_channel_close(&probe->channel);
        probe->until_ms = now_ms + (listens ? PROBE_REST_MS : 0);
    } else if (ant_frame_page(&frame)) {
        ant_channel_send(&probe->channel, (AntFrame){ANT_REQUEST, 2, {0, ANT_CHANNEL_ID}});
    }
    return true;
}

static bool poll_search(void *state, const AntSetup *ant, int64_t now_ms, FindList *finds)
{
    bool is_up = true;
    /* Backwards, since trainers come last and matter most. */
    for (int profile = CHANNEL_MEASUREMENT_COUNT - 1; is_up && profile >= 0; profile--) {
        Probe *probe = &((AntSearch *)state)->probes[profile];
        if (probe->channel.stick) {
            is_up = listen_once(probe, now_ms, finds);
        } else if (channel_info(profile)->ant_type && now_ms >= probe->until_ms) {
            *probe = (Probe){{profile, .leaves_room = true}, now_ms + PROBE_MS};
            is_up = ant_channel_open(&probe->channel, "", ant, &finds->troubles[RADIO_ANT]);
        }
    }
    return is_up;
}

static void end_search(void *state)
{
    for (Channel profile = 0; profile < CHANNEL_MEASUREMENT_COUNT; profile++)
        ant_channel_close(&((AntSearch *)state)->probes[profile].channel);
}

const RadioDriver ant_driver = {sizeof(AntLink),   poll_link,   close_link,
                                sizeof(AntSearch), poll_search, end_search};
