/* HTTP on the network thread: reads a request, passes it to the club, and writes the response.
 * Each connection carries one. All zero, with its first three members set, is new. */
#pragma once

#include "server/net/proxies.h"
#include "server/race/vitals.h"
#include "server/web/exchange.h"

#include <libwebsockets.h>

typedef struct {
    struct lws *socket; /* NULL once it has gone */
    enum { HTTP_FREE, HTTP_READING, HTTP_WITH_CLUB, HTTP_WRITING } stage;
    WebExchange exchange;
    size_t promised_bytes, written_bytes;
} HttpSlot;

typedef struct {
    WebQueues queues;
    const Vitals *vitals;
    const Proxies *proxies;
    bool has_warned_of_a_proxy;
    HttpSlot slots[WEB_EXCHANGES_MAX];
} Http;

/* For libwebsockets' HTTP callbacks, and a socket's end. False closes the socket. */
bool http_take_event(Http *http, struct lws *socket, enum lws_callback_reasons reason,
                     const void *in, size_t size);
void http_take_responses(Http *http);
/* Whom a WebSocket or a request is from. */
void http_peer_address(Http *http, struct lws *socket, char out[PEER_ADDRESS_SIZE]);
