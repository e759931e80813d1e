/* The thread that keeps one device connected, trying again for as long as it is wanted. */
#pragma once

#include "client/sensors/attempt.h"

typedef struct Transport Transport;

/* `device` and `radios` are borrowed, `source` copied. */
Transport *transport_start(Device *device, const Source *source, const SensorSetup *setup,
                           Radios *radios, Error *err);
/* The thread ends after device_leave. */
bool transport_has_ended(const Transport *transport);
/* Waits for that. Accepts NULL. */
void transport_join(Transport *transport);
