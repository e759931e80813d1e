/* The first steps of a connection test, taken by hand: libwebsockets does not say which of them
 * failed, or why. Each blocks for at most a few seconds, and fills in its check. */
#pragma once

#include "client/link/diagnosis.h"
#include "proto/address.h"

#include <netdb.h>
#include <openssl/ssl.h>

/* All zero at the start, but for the address. */
typedef struct {
    ServerAddress address;
    struct addrinfo *places;
    bool loopback, home_network;
    BIO *stream;
} Probe;

void probe_name(Probe *probe, Check *check);
void probe_port(Probe *probe, Check *check);
void probe_encryption(Probe *probe, Check *check);
/* Ends by hanging up. */
void probe_websocket(Probe *probe, Check *check);
void probe_free(Probe *probe);

/* The finding is made a sentence, so that an Error's message will do. */
void check_conclude(Check *check, CheckState state, const char *advice, const char *format, ...)
    PRINTF_LIKE(4, 5);
