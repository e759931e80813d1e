/* A device's shared state behind one lock, and the sentences that describe it. */
#include "client/sensors/device.h"

#include "client/sensors/control.h"
#include "client/sensors/merge.h"
#include "common/base/clock.h"
#include "common/base/memory.h"
#include "common/base/text.h"

#include <pthread.h>
#include <stdlib.h>

enum {
    STALL_MS = 6000,
    LEAVE_MS = CONTROL_REPLY_TIMEOUT_MS + 800, /* a command in flight, and then the flat road */
};

struct Device {
    char name[100];
    SensorLog *log;

    pthread_mutex_t lock; /* guards all below */
    Merge merge;
    Control control;
    bool connected, has_control_point;
    char cause[200]; /* of the last loss; empty if there has been none */
    int64_t connected_ms, measured_ms, leave_by_ms;
};

Device *device_create(const char *name, SensorLog *log)
{
    Device *device = memory_zeroed(1, sizeof *device);
    text_copy_clean(device->name, sizeof device->name, name);
    device->log = log;
    device->control = control_make();
    pthread_mutex_init(&device->lock, NULL);
    return device;
}

void device_destroy(Device *device)
{
    if (device)
        pthread_mutex_destroy(&device->lock);
    free(device);
}

SensorReading device_read(Device *device)
{
    pthread_mutex_lock(&device->lock);
    SensorReading reading = merge_read(&device->merge, clock_monotonic_ms());
    pthread_mutex_unlock(&device->lock);
    return reading;
}

static SensorsState state_at(const Device *device, int64_t now_ms)
{
    if (device->connected && merge_read(&device->merge, now_ms).has_power)
        return SENSORS_LIVE;
    if (device->connected && now_ms - device->connected_ms >= MERGE_EXPIRY_MS)
        return SENSORS_SILENT;
    return device->cause[0] ? SENSORS_LOST : SENSORS_CONNECTING;
}

static void describe_live(const Device *device, SensorsStatus *status)
{
    static const char *const endings[] = {
        [CONTROL_FINE] = "is connected",
        [CONTROL_DENIED] = "gives watts but refuses control; close any other app that uses it",
        [CONTROL_UNSUPPORTED] = "gives watts but cannot simulate slopes",
        [CONTROL_FAILING] = "gives watts but is not taking the slope; trying again",
    };
    ControlTrouble trouble =
        device->has_control_point ? device->control.trouble : CONTROL_UNSUPPORTED;
    /* A bike without slopes is no fault: its rider can do nothing about it. */
    status->needs_attention = trouble == CONTROL_DENIED || trouble == CONTROL_FAILING;
    text_format(status->sentence, sizeof status->sentence, "%s %s", device->name, endings[trouble]);
}

SensorsStatus device_status(Device *device)
{
    pthread_mutex_lock(&device->lock);
    SensorsStatus status = {.state = state_at(device, clock_monotonic_ms()),
                            .needs_attention = true};
    char *out = status.sentence;
    size_t size = sizeof status.sentence;
    switch (status.state) {
    case SENSORS_LIVE:
        describe_live(device, &status);
        break;
    case SENSORS_CONNECTING:
        text_format(out, size, "connecting to %s", device->name);
        break;
    case SENSORS_SILENT:
        text_format(out, size, "%s sends no power; pedal to wake it", device->name);
        break;
    case SENSORS_LOST:
        text_format(out, size, "no link to %s: %s; trying again", device->name, device->cause);
        break;
    }
    pthread_mutex_unlock(&device->lock);
    return status;
}

void device_set_road(Device *device, SensorRoad road)
{
    pthread_mutex_lock(&device->lock);
    control_set_road(&device->control, road);
    pthread_mutex_unlock(&device->lock);
}

void device_leave(Device *device)
{
    pthread_mutex_lock(&device->lock);
    control_leave(&device->control);
    device->leave_by_ms = clock_monotonic_ms() + LEAVE_MS;
    pthread_mutex_unlock(&device->lock);
}

void device_connected(Device *device, bool has_control_point)
{
    pthread_mutex_lock(&device->lock);
    device->connected = true;
    device->has_control_point = has_control_point;
    device->connected_ms = device->measured_ms = clock_monotonic_ms();
    control_restart(&device->control);
    pthread_mutex_unlock(&device->lock);
}

void device_lost(Device *device, const char *cause)
{
    /* The last values run to their expiry, which carries a rider over a quick reconnection. */
    pthread_mutex_lock(&device->lock);
    device->connected = false;
    text_copy(device->cause, sizeof device->cause, cause);
    pthread_mutex_unlock(&device->lock);
}

static void take_bike_data(Device *device, FtmsBikeData data, int64_t now_ms)
{
    static const FtmsField fields[QUANTITY_COUNT] = {
        [QUANTITY_POWER] = FTMS_POWER_W,
        [QUANTITY_CADENCE] = FTMS_CADENCE_RPM,
        [QUANTITY_HEART_RATE] = FTMS_HEART_RATE_BPM,
    };
    for (Quantity quantity = 0; quantity < QUANTITY_COUNT; quantity++)
        if (data.present[fields[quantity]])
            merge_put(&device->merge, quantity, data.values[fields[quantity]], now_ms);
    device->measured_ms = now_ms;
}

void device_take_packet(Device *device, uint16_t characteristic, const uint8_t *bytes, size_t size)
{
    if (characteristic == FTMS_BIKE_DATA)
        sensor_log_write(device->log, "2ad2", bytes, size);

    pthread_mutex_lock(&device->lock);
    int64_t now_ms = clock_monotonic_ms();
    FtmsReply reply;
    if (characteristic == FTMS_BIKE_DATA)
        take_bike_data(device, ftms_decode_bike_data(bytes, size), now_ms);
    else if (characteristic == FTMS_CONTROL_POINT && ftms_decode_reply(bytes, size, &reply))
        control_take_reply(&device->control, reply, now_ms);
    else if (characteristic == FTMS_MACHINE_STATUS && ftms_status_ends_control(bytes, size))
        control_revoked(&device->control);
    pthread_mutex_unlock(&device->lock);
}

static bool is_controllable(const Device *device)
{
    return device->connected && device->has_control_point;
}

bool device_next_command(Device *device, FtmsCommand *out)
{
    pthread_mutex_lock(&device->lock);
    bool due = is_controllable(device) && control_next(&device->control, clock_monotonic_ms(), out);
    pthread_mutex_unlock(&device->lock);
    return due;
}

void device_write_failed(Device *device)
{
    pthread_mutex_lock(&device->lock);
    control_write_failed(&device->control, clock_monotonic_ms());
    pthread_mutex_unlock(&device->lock);
}

bool device_is_stalled(Device *device)
{
    pthread_mutex_lock(&device->lock);
    bool stalled = device->connected && clock_monotonic_ms() - device->measured_ms >= STALL_MS;
    pthread_mutex_unlock(&device->lock);
    return stalled;
}

bool device_is_finished(Device *device)
{
    pthread_mutex_lock(&device->lock);
    bool finished = device->control.leaving &&
                    (!is_controllable(device) || control_has_left(&device->control) ||
                     clock_monotonic_ms() >= device->leave_by_ms);
    pthread_mutex_unlock(&device->lock);
    return finished;
}
