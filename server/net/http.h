/* HTTP on a network thread: reads a request, and writes its response. Files and status pages are
 * answered here, and the rest by the club. Each connection carries one request. */
#pragma once

#include "server/api/api.h"
#include "server/net/budget.h"
#include "server/net/origin.h"
#include "server/net/peers.h"
#include "server/net/tls.h"
#include "server/race/nodes.h"
#include "server/race/vitals.h"
#include "server/web/ride_files.h"

/* What all threads use. */
typedef struct {
    Queue *requests; /* to the club */
    const Vitals *vitals;
    NodeDirectory nodes;
    Peers *peers;
    Budgets *budgets;
    Tls *tls; /* NULL for plain text */
    RideFiles *ride_files;
    atomic_int with_club_count;
} HttpCommons;

/* One thread's. It starts with no requests. */
typedef struct {
    HttpCommons *commons;
    Queue *responses;
    struct HttpRequest *requests;
} Http;

/* For the virtual host, which adds them to every response. */
extern const struct lws_protocol_vhost_options HTTP_SECURITY_HEADERS[];

/* For libwebsockets' HTTP callbacks, and a socket's end. False closes the socket. */
bool http_take_event(Http *http, Peer *peer, enum lws_callback_reasons reason, const void *in,
                     size_t size);
/* The login that a WebSocket's upgrade carried. */
Cookie http_read_cookie(struct lws *socket, const Site *site);
bool http_take_responses(Http *http); /* false if there were none */
/* Drops those who have neither sent nor read for too long. */
void http_check_life(Http *http, int64_t now_ms);
/* Once every socket has gone. What the club still has is the club's to free. */
void http_free(Http *http);
