/* This process's connection to NATS, for messages of any size that may be lost. Any thread may use
 * it. It reconnects for ever, and keeps nothing back meanwhile, as old inputs and frames would only
 * mislead. */
#pragma once

#include "common/base/coder.h"
#include "common/base/error.h"

enum { BROKER_PIECE_BYTES = 512 * 1024 }; /* within NATS's usual 1 MB, also as base64 */

typedef struct Broker Broker;
typedef struct BrokerListener BrokerListener;
/* One run of one process; never 0. */
typedef uint64_t MachineId;

typedef struct {
    const char *urls;             /* with commas between them; NULL for a server with no cluster */
    const char *credentials_path; /* of one line, user:password */
    const char *ca_path;          /* instead of the system's authorities */
} BrokerAddress;

typedef struct {
    char text[96];
} Subject;

/* All listeners are called on one thread. They must not wait, listen or stop listening. */
typedef void BrokerHandler(void *context, MachineId sender, Coder *message);

/* Before anything uses OpenSSL. */
void broker_prepare_process(void);
/* Beyond loopback it insists on TLS and credentials, because logs hold riders' weights. */
Broker *broker_open(const BrokerAddress *address, const char *name, Error *err);
void broker_close(Broker *broker); /* once nothing listens */
MachineId broker_self(const Broker *broker);
bool broker_is_up(const Broker *broker);
struct __natsConnection *
broker_connection(const Broker *broker); /* NOLINT: libnats chose the name */

/* Under "paceline.". */
Subject broker_subject(const char *format, ...) PRINTF_LIKE(1, 2);
/* One thread at a time for each subject. */
void broker_publish(Broker *broker, Subject subject, const Buffer *message);
BrokerListener *broker_listen(Broker *broker, Subject subject, BrokerHandler *handler,
                              void *context);
/* Once it returns, the handler is neither running nor called again. Accepts NULL. */
void broker_unlisten(BrokerListener *listener);
/* A handler that only rings the Chore that is its context. */
void broker_ring(void *chore, MachineId sender, Coder *message);
