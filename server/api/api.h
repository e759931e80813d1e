/* The server's one table of tasks: who may ask, what each takes and what it gives. WebSocket
 * requests and commands both come through here, on the club's loop. */
#pragma once

#include "common/base/bytes.h"
#include "common/base/shared_bytes.h"
#include "server/club/accounts.h"
#include "server/club/checks.h"
#include "server/club/live_view.h"
#include "server/race/nodes.h"

#include <uv.h>

typedef struct Api Api;
typedef struct Caller Caller;

/* Bytes that are the same in many callers' messages, and are kept once. What is sent is: the first
 * `head_size` bytes of the message, `bytes` up to `gap_start`, the rest of the message, and `bytes`
 * from `gap_end` on. */
typedef struct {
    SharedBytes *bytes; /* NULL: the message is whole */
    size_t head_size, gap_start, gap_end;
} Bulk;

/* What a connection is to the club. A node keeps it, to go on from when the hub has been away. */
typedef struct {
    bool greeted, logged_in;
    bool is_spectator; /* it may stay without logging in */
    char token[SECRET_SIZE];
    RaceId race; /* whose snapshots it gets; 0 for none */
    RiderNumber rider;
    bool watching;                 /* it only follows that rider */
    int seats_told, outcomes_told; /* of that race */
} CallerState;

/* A message for one caller, with that caller's state from then on. */
typedef struct {
    uint32_t connection;
    Buffer message; /* a packed Reply, or empty; the receiver's to free */
    Bulk bulk;      /* only for a caller in a race; the receiver's to release */
    bool answers;   /* it answers the current request, so the next may be sent */
    bool hang_up;
    bool fresh_snapshots;
    CallerState state;
} Delivery;

void delivery_free(Delivery *delivery);

typedef struct {
    uv_loop_t *loop;
    Club *club;
    Registration registration;
    bool public_pages; /* races and standings can be read and watched with no login */
    int snapshot_hz;
    double time_scale;
    Trust trust;
    const Vitals *vitals; /* NULL for a command with no server */
    NodeDirectory nodes;
} ApiOptions;

/* The pages' login, as a WebSocket's upgrade carried it. */
typedef struct {
    char token[SECRET_SIZE]; /* empty if there was none, or it does not count */
    bool is_from_elsewhere;  /* another origin's page opened the WebSocket */
} Cookie;

typedef struct {
    uint32_t connection; /* echoed in deliveries */
    const char *address;
    Cookie cookie;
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
/* After api_stop, once every caller has been disconnected and the loop has no work left. */
void api_destroy(Api *api);
RaceListener api_race_listener(Api *api);

Caller *api_connect(Api *api, const CallerOptions *options);
/* For a new caller whose connection has been greeted before. Tells it what it has missed. */
void api_restore(Caller *caller, const CallerState *state);
Role caller_role(const Caller *caller);
/* One request at a time: wait for the delivery that `answers`, which may come before this
 * returns. */
void api_receive(Caller *caller, const uint8_t *request, size_t size);
void api_disconnect(Caller *caller); /* nothing is delivered after this */
