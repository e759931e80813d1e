/* One Bluetooth connection through BlueZ: hear the device, connect, await its characteristics,
 * serve it, and let go. Paths are looked up afresh each time, since BlueZ renumbers them. */
#include "client/sensors/bluez.h"
#include "client/sensors/gatt.h"
#include "common/base/clock.h"
#include "common/base/text.h"

#include <string.h>
#include <strings.h>

/* A device that a phone holds stops announcing itself, or refuses a second link. */
#define FREE_IT "close any phone or tablet app that holds it"

enum {
    HEAR_MS = 4000,
    CONNECT_MS = 10000,
    RESOLVE_MS = 15000,
    DISCONNECT_MS = 1000,
    LOOK_AGAIN_MS = 100,
    BUSY_TRIES = 10,
};

typedef struct {
    Attempt *attempt;
    Bluez bluez;
    BluezObject device;
    BluezObject characteristics[CHANNEL_COUNT];
    Channels channels;
    bool has_dropped, has_new_objects;
    bool has_grown; /* it has more channels than are being served */
} Connection;

static void take_news(Connection *connection, const BluezObject *news)
{
    Device *device = connection->attempt->device;
    if (news->is_heard)
        device_set_signal(device, news->signal_pct);
    if (news->has_battery)
        device_take_packet(device, CHANNEL_BATTERY, &news->battery_pct, 1);
    if (news->name[0])
        device_set_name(device, news->name);
}

static int on_change(sd_bus_message *signal, void *context, sd_bus_error *unused)
{
    (void)unused;
    Connection *connection = context;
    BluezObject change = bluez_read_change(signal);
    if (strcmp(change.path, connection->device.path) == 0) {
        connection->has_dropped |= change.has_dropped;
        take_news(connection, &change);
    }
    for (Channel channel = 0; change.value && channel < CHANNEL_COUNT; channel++)
        if (strcmp(change.path, connection->characteristics[channel].path) == 0)
            device_take_packet(connection->attempt->device, channel, change.value,
                               change.value_size);
    return 0;
}

static int on_addition(sd_bus_message *signal, void *context, sd_bus_error *unused)
{
    (void)unused;
    Connection *connection = context;
    const char *path;
    if (connection->device.path[0] && sd_bus_message_read(signal, "o", &path) > 0)
        connection->has_new_objects |= text_starts_with(path, connection->device.path);
    return 0;
}

static bool pause_briefly(Connection *connection)
{
    int64_t until_ms = clock_monotonic_ms() + LOOK_AGAIN_MS;
    while (clock_monotonic_ms() < until_ms)
        if (!bus_listen(&connection->bluez.bus))
            return error_set(&connection->attempt->cause, ERR_IO, "Bluetooth has stopped");
    return true;
}

/* Several adapters may each know the device. */
static int promise_of(const BluezObject *device)
{
    return !device->path[0] ? 0 : device->is_connected ? 3 : device->is_heard ? 2 : 1;
}

/* Finds the device and its characteristics among the objects as they are now. */
static bool look(Connection *connection)
{
    Bluez *bluez = &connection->bluez;
    connection->has_new_objects = false;
    if (!bluez_refresh(bluez, &connection->attempt->cause))
        return false;
    connection->device = (BluezObject){0};
    for (size_t i = 0; i < bluez->count; i++) {
        const BluezObject *object = &bluez->objects[i];
        if (!object->is_adapter && promise_of(object) > promise_of(&connection->device) &&
            strcasecmp(object->address, connection->attempt->source.place) == 0)
            connection->device = *object;
    }
    take_news(connection, &connection->device);
    connection->channels = 0;
    for (size_t i = 0; connection->device.path[0] && i < bluez->count; i++) {
        const BluezObject *object = &bluez->objects[i];
        if (object->channel != CHANNEL_NONE &&
            text_starts_with(object->path, connection->device.path)) {
            connection->characteristics[object->channel] = *object;
            connection->channels |= CHANNEL_BIT(object->channel);
        }
    }
    return true;
}

/* Connecting to a device that is not there would keep the adapter from all the others. */
static bool hear(Connection *connection)
{
    Error *cause = &connection->attempt->cause;
    const BluezObject *device = &connection->device;
    int64_t deadline_ms = clock_monotonic_ms() + HEAR_MS;
    while (look(connection)) {
        if (device->is_connected || device->is_heard)
            return true;
        if (clock_monotonic_ms() >= deadline_ms) /* a bonded device may call to us alone */
            return device->is_paired ||
                   error_set(cause, ERR_NOT_FOUND,
                             "it is not in reach (wake it by pedalling, and " FREE_IT ")");
        if (!bluez_search(&connection->bluez, cause) || !pause_briefly(connection))
            break;
    }
    return false;
}

static bool connect_device(Connection *connection)
{
    Attempt *attempt = connection->attempt;
    Bus *bus = &connection->bluez.bus;
    bluez_end_search(&connection->bluez);
    if (connection->device.is_connected)
        return true;
    if (!radios_take_bluetooth_turn(attempt->radios, attempt->halt))
        return false;
    bool connected =
        bus_call(bus, (BusMethod){connection->device.path, BLUEZ_DEVICE, "Connect", CONNECT_MS},
                 "") ||
        bus_failed_with(bus, "AlreadyConnected");
    radios_end_bluetooth_turn(attempt->radios);
    return connected ||
           error_set(&attempt->cause, ERR_IO, "it does not accept the connection (" FREE_IT ")");
}

/* BlueZ may call the services resolved before their objects exist. */
static bool await_services(Connection *connection)
{
    Error *cause = &connection->attempt->cause;
    int64_t deadline_ms = clock_monotonic_ms() + RESOLVE_MS;
    while (look(connection)) {
        bool is_late = clock_monotonic_ms() >= deadline_ms;
        connection->has_dropped = !connection->device.is_connected;
        if (connection->has_dropped)
            return error_set(cause, ERR_IO, "it hangs up at once (" FREE_IT ")");
        if (connection->device.is_resolved &&
            ((connection->channels & CHANNELS_MEASURING) || is_late))
            return true;
        if (is_late)
            return error_set(cause, ERR_IO, "it does not list its services (switch it off and on)");
        if (!pause_briefly(connection))
            break;
    }
    return false;
}

static GattOutcome outcome_of(Connection *connection, bool done)
{
    const Bus *bus = &connection->bluez.bus;
    bool has_gone =
        !done && (bus_lacks_service(bus) || bus_failed_with(bus, "NotConnected") ||
                  bus_failed_with(bus, "UnknownObject") || strstr(bus->detail, "Not connected"));
    if (!has_gone && !connection->has_dropped)
        return done ? GATT_DONE : GATT_REFUSED;
    error_set(&connection->attempt->cause, ERR_IO, "the Bluetooth link dropped");
    return GATT_LOST;
}

static BusMethod method_of(const Connection *connection, Channel channel, const char *member)
{
    return (BusMethod){connection->characteristics[channel].path, BLUEZ_CHARACTERISTIC, member,
                       GATT_TIMEOUT_MS};
}

/* After a reconnection BlueZ renews subscriptions itself, and is busy until it has. */
static GattOutcome subscribe(void *link, Channel channel)
{
    Connection *connection = link;
    Bus *bus = &connection->bluez.bus;
    for (int tries = 0; tries < BUSY_TRIES; tries++) {
        bool done = bus_call(bus, method_of(connection, channel, "StartNotify"), "");
        if (!bus_failed_with(bus, "InProgress"))
            return outcome_of(connection, done);
        if (!pause_briefly(connection))
            return GATT_LOST;
    }
    return outcome_of(connection, true); /* whether data comes will tell */
}

static GattOutcome read_value(void *link, Channel channel)
{
    Connection *connection = link;
    Bus *bus = &connection->bluez.bus;
    const void *value;
    size_t size;
    bool done = bus_call(bus, method_of(connection, channel, "ReadValue"), "a{sv}", 0);
    if (done && sd_bus_message_read_array(bus->reply, 'y', &value, &size) >= 0 && size > 0)
        device_take_packet(connection->attempt->device, channel, value, size);
    return outcome_of(connection, done);
}

static GattOutcome write_value(void *link, const DeviceWrite *write)
{
    Connection *connection = link;
    const char *type =
        connection->characteristics[write->channel].takes_only_commands ? "command" : "request";
    return outcome_of(
        connection, bus_call_with_bytes(&connection->bluez.bus,
                                        method_of(connection, write->channel, "WriteValue"),
                                        write->bytes, write->size, "a{sv}", 1, "type", "s", type));
}

static GattOutcome listen_briefly(void *link)
{
    Connection *connection = link;
    Channels before = connection->channels;
    if (connection->has_new_objects && !look(connection))
        return GATT_LOST;
    connection->has_grown = connection->channels & ~before;
    if (connection->has_grown || !bus_listen(&connection->bluez.bus)) {
        error_set(&connection->attempt->cause, ERR_IO, "Bluetooth has stopped");
        return GATT_LOST;
    }
    return outcome_of(connection, true);
}

void bluez_link_run(Attempt *attempt)
{
    static const GattCarrier carrier = {subscribe, read_value, write_value, listen_briefly};
    Connection connection = {.attempt = attempt};
    Bus *bus = &connection.bluez.bus;
    bluez_open(&connection.bluez, attempt->halt);
    bus_watch(bus, "org.freedesktop.DBus.Properties", "PropertiesChanged", on_change, &connection);
    bus_watch(bus, "org.freedesktop.DBus.ObjectManager", "InterfacesAdded", on_addition,
              &connection);
    bool is_heard = hear(&connection);
    bool serves = is_heard && connect_device(&connection) && await_services(&connection);
    for (; serves; serves = connection.has_grown) {
        connection.has_grown = false;
        gatt_serve(attempt, connection.channels, &carrier, &connection);
    }

    /* A link outlives us, and would lock other apps out. This also cancels a pending one. */
    bus->halt = (Halt){0};
    if (is_heard && connection.device.path[0])
        bus_call(bus,
                 (BusMethod){connection.device.path, BLUEZ_DEVICE, "Disconnect", DISCONNECT_MS},
                 "");
    bluez_close(&connection.bluez);
}
