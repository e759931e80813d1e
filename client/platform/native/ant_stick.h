/* ANT+ sticks, each shared by all who listen to a device on one of its channels. The port is open
 * while any channel is. If the stick fails, so does every channel, and the next to be opened sets
 * it up afresh. */
#pragma once

#include "client/platform/radio.h"

/* Fill in the first three. The rest is zero while it is closed. */
typedef struct {
    Channel profile;
    int number;       /* 0 for any device */
    bool leaves_room; /* fail with ERR_RANGE rather than take the last channel */

    struct AntStick *stick;
    bool has_slot, is_tuned;
    uint8_t index;
} AntChannel;

/* On the stick at `port`, or if that is empty on the usual one. */
bool ant_channel_open(AntChannel *channel, const char *port, const AntSetup *ant, Error *err);
void ant_channel_close(AntChannel *channel);
/* Call in every step, until the frame's id is 0, which says that no more have come. */
bool ant_channel_receive(AntChannel *channel, int64_t now_ms, AntFrame *out, Error *err);
/* Fills in the channel, which is the first byte of every payload. */
void ant_channel_send(AntChannel *channel, AntFrame frame);
