/* A conversation with a GATT server, whether Bluetooth or Direct Connect carries it. */
#pragma once

#include "client/sensors/attempt.h"

enum { GATT_TIMEOUT_MS = 3000 };

/* GATT_LOST ends the conversation; whoever returns it has set the attempt's cause. */
typedef enum { GATT_DONE, GATT_REFUSED, GATT_LOST } GattOutcome;

/* During any of these, the carrier passes what arrives to device_take_packet. */
typedef struct {
    GattOutcome (*subscribe)(void *link, Channel channel);
    GattOutcome (*read)(void *link, Channel channel);
    GattOutcome (*write)(void *link, const DeviceWrite *write);
    GattOutcome (*listen)(void *link); /* for up to WORKER_POLL_MS */
} GattCarrier;

/* Switches on the channels that the device has, and serves it until the attempt is over. */
void gatt_serve(Attempt *attempt, Channels channels, const GattCarrier *carrier, void *link);
