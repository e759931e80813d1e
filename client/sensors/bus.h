/* Calls on the system's D-Bus that can be halted, and that let signals through while they wait.
 * A Bus belongs to one thread. */
#pragma once

#include "client/sensors/worker.h"

#include <systemd/sd-bus.h>

typedef struct {
    sd_bus *connection;
    const char *service; /* whom the calls go to */
    Halt halt;
    sd_bus_message *reply; /* to the last call; it lasts until the next */
    bool is_answered;
    char failure[128], detail[160]; /* the last call's error name and message; empty if none */
} Bus;

typedef struct {
    const char *path, *interface, *member;
    int timeout_ms; /* 0 selects three seconds */
} BusMethod;

/* Set `service` and `halt` first. A bus that is not there shows as every call failing. */
void bus_open(Bus *bus);
void bus_close(Bus *bus);
/* From any of the service's objects. */
void bus_watch(Bus *bus, const char *interface, const char *member,
               sd_bus_message_handler_t handler, void *context);
/* Waits briefly and handles signals. False if halted, or if the bus has gone. */
bool bus_listen(Bus *bus);

/* The arguments are as for sd_bus_message_append. */
bool bus_call(Bus *bus, BusMethod method, const char *types, ...);
/* The same with a byte array in front of them. */
bool bus_call_with_bytes(Bus *bus, BusMethod method, const void *bytes, size_t size,
                         const char *types, ...);
/* Whether the last call's error has this as the last part of its name. */
bool bus_failed_with(const Bus *bus, const char *ending);
/* Whether it failed for want of the bus or the service. */
bool bus_lacks_service(const Bus *bus);
