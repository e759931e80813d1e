/* One real device, whatever carries its packets: where its transport's thread meets the ride's.
 * It logs and measures what arrives, and decides what is to be written. Every call is safe from
 * any thread, and no lock is held across I/O. */
#pragma once

#include "client/sensors/device_status.h"
#include "client/sensors/sensor_log.h"

typedef struct Device Device;

typedef struct {
    int wheel_mm, curve; /* as in SensorSetup */
    int log_rank;        /* see sensor_log_write */
} DeviceSettings;

typedef struct {
    Channel channel;
    uint8_t bytes[ANT_FRAME_MAX];
    size_t size;
} DeviceWrite;

/* `name` goes into sentences, as in "the trainer at 10.0.0.7". `log` is borrowed, or NULL. */
Device *device_create(const char *name, SensorLog *log);
void device_destroy(Device *device);

/* For the ride. */
void device_configure(Device *device, DeviceSettings settings);
SensorReading device_read(Device *device);
DeviceStatus device_status(Device *device);
/* A trainer is left alone until it is given a demand. NULL lets go of it, flat. */
void device_steer(Device *device, const Demand *demand);
void device_start_race(Device *device);
/* Does nothing unless its status says that it can. */
void device_calibrate(Device *device);
void device_end_calibration(Device *device);
/* Asks the transport to leave the trainer flat and stop. */
void device_leave(Device *device);

/* For the transport. A device is connected once its notifications are switched on. */
void device_connected(Device *device, Channels channels);
/* `cause` is a clause such as "it closed the connection". */
void device_lost(Device *device, const char *cause);
void device_set_name(Device *device, const char *name);
void device_set_signal(Device *device, int signal_pct);
/* Accepts CHANNEL_NONE. */
void device_take_packet(Device *device, Channel channel, const uint8_t *bytes, size_t size);
/* True if `out` is to be written now, and its fate then told. Ask several times a second. */
bool device_next_write(Device *device, DeviceWrite *out);
void device_written(Device *device, bool arrived);
/* It has measured nothing for so long that connecting afresh is the best hope. */
bool device_is_stalled(Device *device);
/* The ride is over and nothing more can be done for the trainer: the transport must return. */
bool device_is_finished(Device *device);
