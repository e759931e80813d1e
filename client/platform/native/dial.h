/* Opens a TCP connection to a device, by name or address, without waiting for it. */
#pragma once

#include "client/platform/loop.h"
#include "client/platform/native/bus.h"
#include "client/protocols/source.h"

/* All zero has not begun. */
typedef struct {
    enum { DIAL_NEW, DIAL_ASKING_AVAHI, DIAL_LOOKING_UP, DIAL_CONNECTING, DIAL_CONNECTED } stage;
    int socket; /* non-blocking; from DIAL_CONNECTING on */
    Bus bus;
    BackgroundJob *job;
    struct Lookup *lookup;
    int tried; /* of its addresses */
    int64_t deadline_ms;
} Dial;

/* Call in every step until DIAL_CONNECTED. False if it has failed. */
bool dial_poll(Dial *dial, const Source *device, int64_t now_ms, Error *cause);
void dial_close(Dial *dial);
/* Words a socket's errno for a rider. Returns false. */
bool dial_explain(int error_number, Error *cause);
