/* One real device, whatever carries its packets: where its transport's thread meets the ride's.
 * It decodes, logs and merges what arrives, and decides what is to be written. Every call is safe
 * from any thread, and no lock is held across I/O. */
#pragma once

#include "client/sensors/ftms.h"
#include "client/sensors/sensor_log.h"

typedef struct Device Device;

/* `name` goes into sentences, as in "the trainer at 10.0.0.7". `log` is borrowed, or NULL. */
Device *device_create(const char *name, SensorLog *log);
void device_destroy(Device *device);

/* For the ride. */
SensorReading device_read(Device *device);
SensorsStatus device_status(Device *device);
void device_set_road(Device *device, SensorRoad road);
/* Asks the transport to leave the trainer flat and stop. */
void device_leave(Device *device);

/* For the transport. A device is connected once its notifications are switched on. */
void device_connected(Device *device, bool has_control_point);
/* `cause` is a clause such as "it closed the connection". */
void device_lost(Device *device, const char *cause);
void device_take_packet(Device *device, uint16_t characteristic, const uint8_t *bytes, size_t size);
/* True if `out` is to be written to the control point now. Ask several times a second. */
bool device_next_command(Device *device, FtmsCommand *out);
void device_write_failed(Device *device);
/* It has measured nothing for so long that connecting afresh is the best hope. */
bool device_is_stalled(Device *device);
/* The ride is over and nothing more can be done for the trainer: the transport must return. */
bool device_is_finished(Device *device);
