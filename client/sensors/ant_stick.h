/* An ANT+ stick, shared by threads that each listen to one device on one of its channels. The
 * port is open while any channel is. If the stick fails, so does every channel, and the next to be
 * opened sets it up afresh. */
#pragma once

#include "client/sensors/ant_frame.h"
#include "client/sensors/channel.h"

typedef struct AntStick AntStick;

typedef struct {
    Channel profile;
    int number;       /* 0 for any device */
    bool leaves_room; /* fail with ERR_RANGE rather than take the last channel */
} AntWish;

/* All zero is closed. */
typedef struct {
    AntStick *stick;
    uint8_t index;
    unsigned epoch;
} AntChannel;

/* `port` is borrowed. */
AntStick *ant_stick_create(const char *port);
void ant_stick_destroy(AntStick *stick);

bool ant_channel_open(AntStick *stick, const uint8_t key[ANT_KEY_SIZE], AntWish wish,
                      AntChannel *out, Error *err);
void ant_channel_close(AntChannel *channel);
/* Never waits: the frame's id is 0 if nothing has come. */
bool ant_channel_receive(AntChannel *channel, AntFrame *out, Error *err);
/* Fills in the channel, which is the first byte of every payload. */
bool ant_channel_send(AntChannel *channel, AntFrame frame, Error *err);
/* The answer is a frame for ant_frame_sender. */
bool ant_channel_ask_who(AntChannel *channel, Error *err);
