/* A sensor log played back through the meters that a ride uses. */
#pragma once

#include "client/devices/setup.h"
#include "client/protocols/reading.h"

#include <stddef.h>

enum { SENSOR_LOG_MAX_BYTES = 256 << 20, SENSOR_PACKET_MAX = 512 };

typedef void ReplayedLine(void *context, int64_t time_ms, const SensorReading *reading);

/* Calls `each` with the reading after every packet. `text` ends in a terminator. Nothing is called
 * unless the whole log can be read; the error names the line. */
bool log_replay(const char *text, size_t size, const SensorSetup *setup, ReplayedLine *each,
                void *context, Error *err);
