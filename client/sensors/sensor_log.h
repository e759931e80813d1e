/* The sensor log: one packet a line, as `TIME_MS CHANNEL HEX`. Safe from any thread. */
#pragma once

#include "common/base/error.h"

#include <stddef.h>
#include <stdint.h>

typedef struct SensorLog SensorLog;

/* Appends, so that a ride resumed after a crash keeps the packets that led to it. */
SensorLog *sensor_log_open(const char *path, Error *err);
/* Both accept a NULL log. A write that fails warns once and ends the log; the ride goes on. */
void sensor_log_close(SensorLog *log);
void sensor_log_write(SensorLog *log, const char *channel, const uint8_t *bytes, size_t size);
