/* One call at a time on the system's D-Bus, without waiting for it. All zero is closed. */
#pragma once

#include "common/base/error.h"

#include <systemd/sd-bus.h>

typedef struct {
    sd_bus *connection;
    const char *service; /* whom the calls go to; NULL until it is opened */
    bool is_gone;
    sd_bus_slot *pending;
    sd_bus_message *reply;          /* to the last call; it lasts until the next */
    char failure[128], detail[160]; /* the last call's error name and message; empty if none */
} Bus;

typedef struct {
    const char *path, *interface, *member;
    int timeout_ms; /* 0 selects three seconds */
} BusMethod;

/* It must not move from then on. A bus that is not there shows as every call failing. */
void bus_open(Bus *bus, const char *service);
void bus_close(Bus *bus);
/* From any of the service's objects. */
void bus_watch(Bus *bus, const char *interface, const char *member,
               sd_bus_message_handler_t handler, void *context);
/* Handles the signals that have come. True once the last call has been answered, or has failed. */
bool bus_poll(Bus *bus);

/* The arguments are as for sd_bus_message_append. A call that is still open goes unanswered. */
void bus_call(Bus *bus, BusMethod method, const char *types, ...);
/* The same with a byte array in front of them. */
void bus_call_with_bytes(Bus *bus, BusMethod method, const void *bytes, size_t size,
                         const char *types, ...);
bool bus_has_failed(const Bus *bus);
/* Whether the last call's error has this as the last part of its name. */
bool bus_failed_with(const Bus *bus, const char *ending);
/* Whether it failed for want of the bus or the service. */
bool bus_lacks_service(const Bus *bus);
