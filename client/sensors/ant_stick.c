/* There is no reading thread: whoever holds the lock reads the port, and sorts what has come into
 * each channel's inbox. */
#include "client/sensors/ant_stick.h"

#include "client/sensors/ant_port.h"
#include "common/base/clock.h"
#include "common/base/maths.h"
#include "common/base/memory.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    SLOTS_MAX = 16,
    SLOTS_USUAL = 8,
    INBOX_SIZE = 32,
    REPLY_MS = 600,
    PLUS_FREQUENCY = 57, /* MHz above 2400 */
    SEARCH_FOR_EVER = 255,
    NO_REPLY = -1,
};

typedef struct {
    bool is_taken;
    bool is_assigned, is_open; /* on the stick */
    AntFrame inbox[INBOX_SIZE];
    int first, count;
} Slot;

struct AntStick {
    const char *port;
    pthread_mutex_t lock; /* guards all below */
    int descriptor;       /* -1 while closed */
    unsigned epoch;       /* counts closings */
    Error failure;        /* that caused the last */
    uint8_t key[ANT_KEY_SIZE];
    Buffer received;
    uint8_t awaited; /* the id of the command whose reply is wanted */
    int reply;
    Slot slots[SLOTS_MAX];
    int slot_count;
};

AntStick *ant_stick_create(const char *port)
{
    AntStick *stick = memory_zeroed(1, sizeof *stick);
    stick->port = port;
    stick->descriptor = -1;
    pthread_mutex_init(&stick->lock, NULL);
    return stick;
}

void ant_stick_destroy(AntStick *stick)
{
    if (stick->descriptor >= 0)
        close(stick->descriptor);
    pthread_mutex_destroy(&stick->lock);
    free(stick);
}

/* ---- The port. All of this needs the lock, and false means that it has been closed. ---- */

static bool shut(AntStick *stick, const char *clause)
{
    error_set(&stick->failure, ERR_IO, "the ANT+ stick %s", clause);
    if (stick->descriptor >= 0)
        close(stick->descriptor);
    stick->descriptor = -1;
    stick->epoch++;
    buffer_free(&stick->received);
    memset(stick->slots, 0, sizeof stick->slots);
    return false;
}

static bool transmit(AntStick *stick, AntFrame frame)
{
    uint8_t bytes[ANT_FRAME_MAX];
    if (file_write_all(stick->descriptor, bytes, ant_frame_encode(&frame, bytes)))
        return true;
    return shut(stick, errno == EAGAIN ? "takes no commands (plug it in again)" : "was unplugged");
}

static void sort_frame(AntStick *stick, const AntFrame *frame)
{
    if (frame->id == ANT_EVENT && frame->payload[1] == stick->awaited) {
        stick->reply = frame->payload[2];
    } else if (frame->id == ANT_STARTED && stick->awaited == ANT_RESET) {
        stick->reply = 0;
    } else if (frame->id == ANT_CAPABILITIES) {
        stick->slot_count = clamp_int(frame->payload[0], 1, SLOTS_MAX);
        stick->reply = stick->awaited == ANT_REQUEST ? 0 : stick->reply;
    } else if (frame->id != ANT_STARTED && frame->payload[0] < SLOTS_MAX) {
        Slot *slot = &stick->slots[frame->payload[0]];
        slot->is_open &= !ant_frame_is_event(frame, ANT_CLOSED);
        if (slot->count < INBOX_SIZE)
            slot->inbox[(slot->first + slot->count++) % INBOX_SIZE] = *frame;
    }
}

static bool collect(AntStick *stick, int wait_ms)
{
    if (poll(&(struct pollfd){.fd = stick->descriptor, .events = POLLIN}, 1, wait_ms) < 1)
        return true;
    uint8_t bytes[1024];
    ssize_t size = read(stick->descriptor, bytes, sizeof bytes);
    if (size <= 0)
        return (size < 0 && errno == EAGAIN) || shut(stick, "was unplugged");
    buffer_append(&stick->received, bytes, size);
    Reader stream = reader_over(stick->received.data, stick->received.size);
    for (AntFrame frame; ant_frame_parse(&stream, &frame);)
        sort_frame(stick, &frame);
    buffer_drop_front(&stick->received, stream.position);
    return true;
}

/* Leaves the answer, or NO_REPLY, in stick->reply. */
static bool ask(AntStick *stick, AntFrame frame)
{
    stick->awaited = frame.id;
    stick->reply = NO_REPLY;
    bool is_up = transmit(stick, frame);
    int64_t deadline_ms = clock_monotonic_ms() + REPLY_MS;
    while (is_up && stick->reply == NO_REPLY && clock_monotonic_ms() < deadline_ms)
        is_up = collect(stick, 10);
    stick->awaited = 0;
    return is_up;
}

/* Some sticks hang until they are opened again, so any failure here closes the port. */
static bool command(AntStick *stick, AntFrame frame)
{
    return ask(stick, frame) &&
           (stick->reply == 0 ||
            shut(stick, stick->reply == NO_REPLY  ? "does not answer (plug it in again)"
                        : frame.id == ANT_SET_KEY ? "refuses the network key (check it)"
                                                  : "refuses to be set up (plug it in again)"));
}

static bool bring_up(AntStick *stick, const uint8_t key[ANT_KEY_SIZE])
{
    if (stick->descriptor >= 0 && memcmp(key, stick->key, ANT_KEY_SIZE) == 0)
        return true;
    shut(stick, "is being given a new key");
    stick->descriptor = ant_port_open(stick->port, &stick->failure);
    stick->slot_count = SLOTS_USUAL;
    memcpy(stick->key, key, ANT_KEY_SIZE);
    AntFrame set_key = {ANT_SET_KEY, 1 + ANT_KEY_SIZE};
    memcpy(set_key.payload + 1, key, ANT_KEY_SIZE);
    /* The oldest sticks do not announce that they have started. */
    return stick->descriptor >= 0 && ask(stick, (AntFrame){ANT_RESET, 1}) &&
           command(stick, set_key) && ask(stick, (AntFrame){ANT_REQUEST, 2, {0, ANT_CAPABILITIES}});
}

static bool tune(AntStick *stick, uint8_t index, AntWish wish)
{
    const ChannelInfo *info = channel_info(wish.profile);
    const AntFrame steps[] = {
        {ANT_ASSIGN, 3, {index}},
        {ANT_CHANNEL_ID, 5, {index, wish.number & 0xFF, wish.number >> 8, info->ant_type}},
        {ANT_SET_FREQUENCY, 2, {index, PLUS_FREQUENCY}},
        {ANT_SET_PERIOD, 3, {index, info->ant_period & 0xFF, info->ant_period >> 8}},
        {ANT_SET_SEARCH_TIMEOUT, 2, {index, SEARCH_FOR_EVER}},
        {ANT_OPEN, 1, {index}},
    };
    if (stick->slots[index].is_assigned && !ask(stick, (AntFrame){ANT_UNASSIGN, 1, {index}}))
        return false;
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        /* What is in the inbox until now came from the device that it listened to before. */
        stick->slots[index] = (Slot){.is_taken = true, .is_assigned = true, .is_open = true};
        if (!command(stick, steps[i]))
            return false;
    }
    return true;
}

/* ---- Channels ---- */

static bool claim(AntStick *stick, AntWish wish, AntChannel *out)
{
    int free_count = 0;
    *out = (AntChannel){.epoch = stick->epoch};
    for (int index = stick->slot_count - 1; index >= 0; index--)
        if (!stick->slots[index].is_taken) {
            free_count++;
            out->index = index;
        }
    if (free_count <= wish.leaves_room)
        return error_set(&stick->failure, ERR_RANGE,
                         "the ANT+ stick has room for only %d devices (forget one)",
                         stick->slot_count);
    return tune(stick, out->index, wish);
}

/* Ends a call that began by taking the lock. */
static bool conclude(AntStick *stick, bool done, Error *err)
{
    if (!done && err)
        *err = stick->failure;
    pthread_mutex_unlock(&stick->lock);
    return done;
}

bool ant_channel_open(AntStick *stick, const uint8_t key[ANT_KEY_SIZE], AntWish wish,
                      AntChannel *out, Error *err)
{
    pthread_mutex_lock(&stick->lock);
    bool opened = bring_up(stick, key) && claim(stick, wish, out);
    out->stick = opened ? stick : NULL;
    return conclude(stick, opened, err);
}

static void release(AntStick *stick, uint8_t index)
{
    Slot *slot = &stick->slots[index];
    slot->is_taken = false;
    bool is_needed = false;
    for (int other = 0; other < SLOTS_MAX; other++)
        is_needed |= stick->slots[other].is_taken;
    if (!is_needed) {
        transmit(stick, (AntFrame){ANT_RESET, 1});
        shut(stick, "is closed");
        return;
    }
    /* It cannot be tuned again until it says that it has closed. */
    if (slot->is_open && !command(stick, (AntFrame){ANT_CLOSE, 1, {index}}))
        return;
    int64_t deadline_ms = clock_monotonic_ms() + REPLY_MS;
    while (slot->is_open && clock_monotonic_ms() < deadline_ms && collect(stick, 10))
        continue;
}

void ant_channel_close(AntChannel *channel)
{
    AntStick *stick = channel->stick;
    if (!stick)
        return;
    pthread_mutex_lock(&stick->lock);
    if (channel->epoch == stick->epoch)
        release(stick, channel->index);
    pthread_mutex_unlock(&stick->lock);
    *channel = (AntChannel){0};
}

bool ant_channel_receive(AntChannel *channel, AntFrame *out, Error *err)
{
    AntStick *stick = channel->stick;
    Slot *slot = &stick->slots[channel->index];
    pthread_mutex_lock(&stick->lock);
    bool is_up = channel->epoch == stick->epoch && collect(stick, 0);
    *out = (AntFrame){0};
    if (is_up && slot->count > 0) {
        *out = slot->inbox[slot->first];
        slot->first = (slot->first + 1) % INBOX_SIZE;
        slot->count--;
    }
    if (is_up && ant_frame_is_event(out, ANT_CLOSED)) /* a search that has timed out all the same */
        is_up = slot->is_open = command(stick, (AntFrame){ANT_OPEN, 1, {channel->index}});
    return conclude(stick, is_up, err);
}

bool ant_channel_send(AntChannel *channel, AntFrame frame, Error *err)
{
    AntStick *stick = channel->stick;
    frame.payload[0] = channel->index;
    pthread_mutex_lock(&stick->lock);
    return conclude(stick, channel->epoch == stick->epoch && transmit(stick, frame), err);
}

bool ant_channel_ask_who(AntChannel *channel, Error *err)
{
    return ant_channel_send(channel, (AntFrame){ANT_REQUEST, 2, {0, ANT_CHANNEL_ID}}, err);
}
