/* One ANT+ device on one channel. There is no connection to make: it is connected from its first
 * page until its pages stop, and meanwhile the stick goes on searching by itself. */
#include "client/sensors/attempt.h"
#include "common/base/clock.h"
#include "common/base/maths.h"

#include <assert.h>
#include <math.h>

enum {
    POLL_MS = 10,
    PATIENCE_MS = 5000, /* of searching, before the rider is told */
    REOPEN_MS = 15000,  /* of searching, after which we check that the stick is alive */
    SEND_TRIES = 3,
    SEND_TIMEOUT_MS = 1500,
};

#define SIGNAL_SMOOTHING 0.05

typedef struct {
    Attempt *attempt;
    AntChannel channel;
    bool is_connected, has_told;
    int64_t heard_ms;
    double signal; /* the share of pages that arrive */
    DeviceWrite write;
    int tries_left; /* 0 when no write is in flight */
    int64_t written_ms;
} Listener;

static void rate_signal(Listener *listener, bool arrived)
{
    listener->signal = lerp(listener->signal, arrived, SIGNAL_SMOOTHING);
    device_set_signal(listener->attempt->device, (int)lround(listener->signal * 100));
}

static void lose(Listener *listener)
{
    listener->is_connected = false;
    listener->has_told = true;
    listener->tries_left = 0;
    error_set(&listener->attempt->cause, ERR_NOT_FOUND,
              "it is not in reach (wake it, and bring the stick closer)");
    device_lost(listener->attempt->device, listener->attempt->cause.message);
}

static void take_page(Listener *listener, const uint8_t *page)
{
    Attempt *attempt = listener->attempt;
    listener->heard_ms = clock_monotonic_ms();
    if (!listener->is_connected)
        device_connected(attempt->device, CHANNEL_BIT(attempt->source.profile));
    listener->is_connected = true;
    rate_signal(listener, true);
    device_take_packet(attempt->device, attempt->source.profile, page, ANT_PAGE_SIZE);
}

static bool send_write(Listener *listener)
{
    listener->written_ms = clock_monotonic_ms();
    return ant_channel_send(&listener->channel, ant_frame_of_page(0, listener->write.bytes),
                            &listener->attempt->cause);
}

static void end_write(Listener *listener, bool arrived)
{
    listener->tries_left = 0;
    device_written(listener->attempt->device, arrived);
}

static bool take_frame(Listener *listener, const AntFrame *frame)
{
    int sender = ant_frame_sender(frame).number;
    if (ant_frame_page(frame) && (!sender || sender == listener->attempt->source.number))
        take_page(listener, ant_frame_page(frame));
    if (ant_frame_is_event(frame, ANT_MISSED))
        rate_signal(listener, false);
    if (listener->is_connected && ant_frame_is_event(frame, ANT_BACK_TO_SEARCH)) {
        lose(listener);
        return false; /* so that the channel is tuned again */
    }
    bool has_failed = ant_frame_is_event(frame, ANT_SEND_FAILED);
    if (listener->tries_left > 1 && has_failed) {
        listener->tries_left--;
        return send_write(listener);
    }
    if (listener->tries_left > 0 && (has_failed || ant_frame_is_event(frame, ANT_SENT)))
        end_write(listener, !has_failed);
    return true;
}

static bool tend(Listener *listener)
{
    Device *device = listener->attempt->device;
    int64_t now_ms = clock_monotonic_ms(), quiet_ms = now_ms - listener->heard_ms;
    if (listener->is_connected && quiet_ms >= CREDIT_SILENCE_MS) {
        lose(listener);
        return false;
    }
    if (!listener->is_connected) {
        if (quiet_ms >= PATIENCE_MS && !listener->has_told)
            lose(listener);
        return quiet_ms < REOPEN_MS;
    }
    if (listener->tries_left > 0 && now_ms - listener->written_ms >= SEND_TIMEOUT_MS)
        end_write(listener, false);
    if (listener->tries_left > 0 || !device_next_write(device, &listener->write))
        return true;
    listener->tries_left = SEND_TRIES;
    return send_write(listener);
}

void ant_link_run(Attempt *attempt)
{
    const Source *source = &attempt->source;
    assert(source->number > 0); /* to the stick, 0 means anybody's device */
    Listener listener = {.attempt = attempt, .signal = 1};
    if (!radios_open_ant(attempt->radios, source->place, (AntWish){source->profile, source->number},
                         &listener.channel, &attempt->cause))
        return;
    listener.heard_ms = clock_monotonic_ms();
    AntFrame frame;
    while (!halt_is_due(attempt->halt) &&
           ant_channel_receive(&listener.channel, &frame, &attempt->cause) &&
           (frame.id ? take_frame(&listener, &frame) : tend(&listener)))
        if (!frame.id)
            clock_sleep_ms(POLL_MS);
    ant_channel_close(&listener.channel);
}
