/* This process's connection to NATS, for messages of any size that may be lost. Any thread may use
 * it. It reconnects for ever, and keeps nothing back meanwhile, as old inputs and frames would only
 * mislead. */
#pragma once

#include "common/base/coder.h"
#include "common/base/error.h"

enum { BUS_PIECE_BYTES = 512 * 1024 }; /* within NATS's usual 1 MB, also as base64 */

typedef struct Bus Bus;
typedef struct BusListener BusListener;
/* One run of one process; never 0. */
typedef uint64_t MachineId;

typedef struct {
    const char *urls;             /* with commas between them; NULL for a server with no cluster */
    const char *credentials_path; /* of one line, user:password */
    const char *ca_path;          /* instead of the system's authorities */
} BusAddress;

typedef struct {
    char text[96];
} Subject;

/* All listeners are called on one thread. They must not wait, listen or stop listening. */
typedef void BusHandler(void *context, MachineId sender, Coder *message);

/* Beyond loopback it insists on TLS and credentials, because logs hold riders' weights. */
Bus *bus_open(const BusAddress *address, const char *name, Error *err);
void bus_close(Bus *bus); /* once nothing listens */
MachineId bus_self(const Bus *bus);
bool bus_is_up(const Bus *bus);
struct __natsConnection *bus_connection(const Bus *bus); /* NOLINT: libnats chose the name */

/* Under "paceline.". */
Subject bus_subject(const char *format, ...) PRINTF_LIKE(1, 2);
/* One thread at a time for each subject. */
void bus_publish(Bus *bus, Subject subject, const Buffer *message);
BusListener *bus_listen(Bus *bus, Subject subject, BusHandler *handler, void *context);
/* Once it returns, the handler is neither running nor called again. Accepts NULL. */
void bus_unlisten(BusListener *listener);
/* A handler that only rings the Chore that is its context. */
void bus_ring(void *chore, MachineId sender, Coder *message);
