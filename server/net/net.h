/* The network thread, and the server's one libwebsockets context. It never hashes a password or
 * waits for SQLite: it reaches the club and the races through their queues alone.
 *
 * Every turn of libwebsockets polls every socket, so in a crowd the network thread takes two
 * turns a frame: one sends it, and one reads the inputs for the next. */
#pragma once

#include "server/api/gateway.h"
#include "server/net/origin.h"
#include "server/net/proxies.h"
#include "server/net/tls.h"
#include "server/web/exchange.h"

typedef struct Net Net;

typedef struct {
    int listener;           /* taken, also on failure */
    Tls *tls;               /* borrowed; NULL for plain text */
    const Proxies *proxies; /* borrowed */
    Site site;
    Vitals *vitals;
    WebQueues web;
    GatewayQueues club;
    OrderSink inputs;
    Queue *frames; /* RaceFrame * */
    double time_scale;
} NetOptions;

Net *net_start(const NetOptions *options, Error *err);
/* Tells every client that the server is stopping, and ends the thread. */
void net_stop(Net *net);
