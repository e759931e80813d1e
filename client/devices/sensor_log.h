/* The sensor log: one packet a line, as `TIME_MS CHANNEL HEX`. */
#pragma once

#include "client/platform/radio.h"

enum { SENSOR_LOG_RANKS = 32 };

typedef struct SensorLog SensorLog;

/* Appends, so that a ride resumed after a crash keeps the packets that led to it. */
SensorLog *sensor_log_open(const char *path, Error *err);
/* Both accept a NULL log. A write that fails warns once and ends the log; the ride goes on. */
void sensor_log_close(SensorLog *log);
/* For a measurement. Where devices share a channel, all but the one of lowest `rank` (1 to
 * SENSOR_LOG_RANKS) have theirs added to the line, so that a replay can keep them apart. So has
 * a device whose watts a replay would otherwise take over those of a lower rank. */
void sensor_log_write(SensorLog *log, int rank, RadioPacket packet, int64_t now_ms);
