#include "client/platform/native/bus.h"

#include "client/platform/native/waiting.h"
#include "common/base/text.h"

#include <stdarg.h>
#include <string.h>

enum { USUAL_TIMEOUT_MS = 3000, US_PER_MS = 1000 };

void bus_open(Bus *bus, const char *service)
{
    bus->service = service;
    bus->is_gone = sd_bus_open_system(&bus->connection) < 0;
    if (!bus->is_gone)
        loop_watch(sd_bus_get_fd(bus->connection));
}

void bus_close(Bus *bus)
{
    sd_bus_slot_unref(bus->pending);
    sd_bus_message_unref(bus->reply);
    sd_bus_close_unref(bus->connection);
    *bus = (Bus){0};
}

void bus_watch(Bus *bus, const char *interface, const char *member,
               sd_bus_message_handler_t handler, void *context)
{
    if (bus->connection)
        sd_bus_match_signal_async(bus->connection, NULL, bus->service, NULL, interface, member,
                                  handler, NULL, context);
}

bool bus_poll(Bus *bus)
{
    int progress = 1;
    while (progress > 0 && !bus->is_gone) {
        progress = sd_bus_process(bus->connection, NULL);
        bus->is_gone = progress < 0;
    }
    return !bus->pending || bus->is_gone;
}

static int take_reply(sd_bus_message *reply, void *context, sd_bus_error *unused)
{
    (void)unused;
    Bus *bus = context;
    const sd_bus_error *error = sd_bus_message_get_error(reply);
    bus->pending = sd_bus_slot_unref(bus->pending);
    bus->reply = sd_bus_message_ref(reply);
    text_copy(bus->failure, sizeof bus->failure, error ? error->name : "");
    text_copy_clean(bus->detail, sizeof bus->detail, error && error->message ? error->message : "");
    return 1;
}

static void call(Bus *bus, BusMethod method, const void *bytes, size_t size, const char *types,
                 va_list arguments)
{
    uint64_t timeout_ms = method.timeout_ms ? method.timeout_ms : USUAL_TIMEOUT_MS;
    sd_bus_message *request = NULL;
    bus->pending = sd_bus_slot_unref(bus->pending);
    bus->detail[0] = '\0';
    text_copy(bus->failure, sizeof bus->failure, SD_BUS_ERROR_DISCONNECTED);
    if (!bus->is_gone &&
        sd_bus_message_new_method_call(bus->connection, &request, bus->service, method.path,
                                       method.interface, method.member) >= 0 &&
        (!bytes || sd_bus_message_append_array(request, 'y', bytes, size) >= 0) &&
        sd_bus_message_appendv(request, types, arguments) >= 0)
        sd_bus_call_async(bus->connection, &bus->pending, request, take_reply, bus,
                          timeout_ms * US_PER_MS);
    /* Not before now, since the arguments may point into it. */
    bus->reply = sd_bus_message_unref(bus->reply);
    sd_bus_message_unref(request);
}

void bus_call(Bus *bus, BusMethod method, const char *types, ...)
{
    va_list arguments;
    va_start(arguments, types);
    call(bus, method, NULL, 0, types, arguments);
    va_end(arguments);
}

void bus_call_with_bytes(Bus *bus, BusMethod method, const void *bytes, size_t size,
                         const char *types, ...)
{
    va_list arguments;
    va_start(arguments, types);
    call(bus, method, bytes, size, types, arguments);
    va_end(arguments);
}

bool bus_has_failed(const Bus *bus)
{
    return bus->failure[0];
}

bool bus_failed_with(const Bus *bus, const char *ending)
{
    const char *dot = strrchr(bus->failure, '.');
    return dot && strcmp(dot + 1, ending) == 0;
}

bool bus_lacks_service(const Bus *bus)
{
    /* The last two are a service that the bus tried to start, and could not. */
    return bus_failed_with(bus, "Disconnected") || bus_failed_with(bus, "ServiceUnknown") ||
           bus_failed_with(bus, "NameHasNoOwner") || strstr(bus->failure, ".Spawn.") ||
           strstr(bus->failure, ".systemd1.");
}
