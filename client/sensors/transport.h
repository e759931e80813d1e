/* The thread that keeps one device connected, trying again for as long as the ride lasts. */
#pragma once

#include "client/sensors/device.h"
#include "client/sensors/source.h"

/* A transport never waits longer than this without looking at its device. */
enum { TRANSPORT_POLL_MS = 25 };

/* All that a kind of link must provide: connect once, and carry packets to and from the device.
 * Returns when the device is finished, or with the reason why the link failed in `cause`. */
typedef void TransportRun(Device *device, const Source *source, Error *cause);

typedef struct Transport Transport;

/* `device` is borrowed, `source` copied. */
Transport *transport_start(TransportRun *run, Device *device, const Source *source, Error *err);
/* Waits for the thread, which ends after device_leave. Accepts NULL. */
void transport_join(Transport *transport);
