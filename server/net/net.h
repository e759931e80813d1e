/* The network threads. They never hash a password or wait for SQLite: they reach the club and the
 * races through queues alone. The first accepts every socket and deals it to one of them, where it
 * stays. The limits on sockets and memory are for all of them together. */
#pragma once

#include "server/api/gateway.h"
#include "server/net/origin.h"
#include "server/net/proxies.h"
#include "server/net/tls.h"
#include "server/race/nodes.h"
#include "server/race/runner.h"
#include "server/web/exchange.h"

typedef struct Net Net;

typedef struct {
    int listener;           /* taken, also on failure */
    Tls *tls;               /* borrowed; NULL for plain text */
    const Proxies *proxies; /* borrowed */
    Site site;
    Vitals *vitals;
    NodeDirectory nodes; /* for /metrics */
    WebQueues web;       /* borrowed, and made for as many threads */
    GatewayQueues club;  /* likewise */
    OrderSink inputs;
    double time_scale;
    /* May be NULL. Runs on each network thread: with +1 when it gains an audience for a race, and
     * with -1 when it loses it, which it has by the end of net_stop. */
    void (*on_audience)(void *context, RaceId race, int change);
    void *audience_context;
} NetOptions;

extern const Error SERVER_IS_STOPPING;

/* For the cores that this process may use. */
int net_usual_thread_count(void);

Net *net_create(int thread_count);
/* For any thread, until net_destroy. A frame that nobody follows is dropped. */
FrameSink net_frame_sink(Net *net);
bool net_start(Net *net, const NetOptions *options, Error *err);
/* For any thread. Lets nobody else in, and hangs up on every client with this constant reason.
 * That is spread over 1.5 s, as they will all knock somewhere else. NULL lets them in again. */
void net_turn_away(Net *net, const Error *reason);
/* Hangs up on all at once, and ends the threads. Also after a failed start, or none. */
void net_stop(Net *net);
/* Stops it first, if need be. */
void net_destroy(Net *net);
