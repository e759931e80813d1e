/* The server's one table of tasks: who may ask, what each takes and what it gives. WebSocket
 * requests and commands both come through here, on the club's loop. */
#pragma once

#include "common/base/bytes.h"
#include "common/base/shared_bytes.h"
#include "server/club/accounts.h"
#include "server/club/live_view.h"

#include <uv.h>

typedef struct Api Api;
typedef struct Caller Caller;

/* What many callers' messages have in common, kept once. It follows a message's head, and the rest
 * of that message takes the place of the gap. */
typedef struct {
    SharedBytes *bytes; /* NULL: the message is whole */
    size_t head_size, gap_start, gap_end;
} Bulk;

/* A message for one caller, and how that caller stands once it has been sent. */
typedef struct {
    uint32_t connection;
    Buffer message; /* a packed Reply, or empty; the receiver's to free */
    Bulk bulk;      /* only for a caller in a race; the receiver's to release */
    bool answers;   /* the request in hand is done, so the next may come */
    bool hang_up;
    bool logged_in;
    RaceId race; /* whose snapshots it gets; 0 for none */
    RiderNumber rider;
    bool watching; /* it only follows that rider */
    bool fresh_snapshots;
} Delivery;

void delivery_free(Delivery *delivery);

typedef struct {
    uv_loop_t *loop;
    Club *club;
    Registration registration;
    bool public_pages; /* races and standings can be read over HTTP with no login */
    int snapshot_hz;
    double time_scale;
} ApiOptions;

typedef struct {
    uint32_t connection; /* echoed in deliveries */
    const char *address;
    bool owner; /* has the data folder, so needs no hello and no login, and may do everything */
    const char *web_token; /* unless NULL, it makes one request over HTTP, with this login or "" */
    void (*deliver)(void *context, Delivery *delivery); /* must not call back into the Api */
    void *context;
} CallerOptions;

Api *api_create(const ApiOptions *options);
/* From now on, reports are made on other threads than the loop's. */
bool api_start_reporters(Api *api, Error *err);
/* Refuses the requests that are still waiting, and ends those threads. */
void api_stop(Api *api);
/* After that, once every caller has been disconnected and the loop has run dry. */
void api_destroy(Api *api);
RaceListener api_race_listener(Api *api);

Caller *api_connect(Api *api, const CallerOptions *options);
Role caller_role(const Caller *caller);
/* One request at a time: wait for the delivery that `answers`, which may come before this
 * returns. */
void api_receive(Caller *caller, const uint8_t *request, size_t size);
void api_disconnect(Caller *caller); /* nothing is delivered after this */
