/* One WebSocket connection at a time to one server: the client's only libwebsockets. All calls
 * but websocket_wake belong to one thread, and the handlers run inside them. */
#pragma once

#include "common/base/bytes.h"
#include "proto/address.h"

typedef struct WebSocket WebSocket;

typedef struct {
    void (*opened)(void *context);
    void (*received)(void *context, const uint8_t *data, size_t size);
    void (*closed)(void *context, const Error *why); /* also ends an attempt that never opened */
    void *context;
} WebSocketHandlers;

/* Takes from `address` only how to trust the server. */
WebSocket *websocket_create(const ServerAddress *address, WebSocketHandlers handlers, Error *err);
void websocket_destroy(WebSocket *socket);

/* Blocks while the host's name is looked up. */
void websocket_dial(WebSocket *socket, const ServerAddress *address);
/* Takes the message's bytes, and leaves it empty. */
void websocket_send(WebSocket *socket, Buffer *message);
/* `closed` follows with this reason. Nothing more is received. */
void websocket_hang_up(WebSocket *socket, const Error *why);

void websocket_service(WebSocket *socket, int timeout_ms);
void websocket_wake(WebSocket *socket);

bool websocket_has_unsent(const WebSocket *socket);
/* Whether part of a long message has gone out or come in, and the rest has not. */
bool websocket_is_mid_message(const WebSocket *socket);
int64_t websocket_last_heard_ms(const WebSocket *socket);
