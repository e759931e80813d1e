/* The least of a WebSocket client, on loopback and without blocking, so that thousands fit on one
 * core. It trusts any certificate. */
#pragma once

#include "common/base/bytes.h"

#include <openssl/ssl.h>

typedef struct {
    int descriptor;
    SSL *tls; /* NULL for plain text */
    bool is_upgraded;
    Buffer in, message, out;
    int64_t received_bytes; /* with their WebSocket and TLS framing */
} LightSocket;

typedef void LightReceiver(void *context, const uint8_t *message, size_t size);

/* Each `from` is another address of loopback, as each rider has their own. `tls` may be NULL. */
bool light_socket_open(LightSocket *socket, int port, const char *path, SSL_CTX *tls, int from);
void light_socket_close(LightSocket *socket);
void light_socket_send(LightSocket *socket, const void *message, size_t size);
/* Call when it is readable. The upgrade arrives as a NULL message. False once it is closed. */
bool light_socket_serve(LightSocket *socket, LightReceiver *receive, void *context);
