/* One WebSocket, on its network thread. Inputs go straight to the race. Other requests go to the
 * club one at a time, the next when the last one's reply has been written, so that neither a
 * flood nor a slow reader can make a queue grow. */
#pragma once

#include "server/api/gateway.h"
#include "server/net/outbox.h"
#include "server/net/peers.h"
#include "server/net/viewpoint.h"

#include <libwebsockets.h>

/* The most that is written at once: between such pieces of a large message, pings can pass. */
enum { PIECE_BYTES = 16384 };

typedef struct {
    Buffer *items;
    size_t first, count, capacity;
    size_t bytes;
} MessageList;

/* What every connection of a thread uses. */
typedef struct {
    GatewayQueues club;
    OrderSink inputs;
    double time_scale;
    Peers *peers;
    Budgets *budgets;
    int64_t snapshot_count; /* since they were last added to the vitals */
    Buffer scratch;
} ConnectionShared;

typedef struct Connection {
    struct lws *socket;
    ConnectionShared *shared;
    Peer *peer;
    uint32_t id;
    lws_dll2_t in_thread;
    bool logged_in, closing;
    bool may_stay;    /* it has logged in, or is a spectator */
    bool asking;      /* the club has a request of ours */
    int64_t alive_ms; /* when it last showed that it reads */
    enum { PING_NONE, PING_DUE, PING_SENT } ping;

    Buffer incoming;
    MessageList requests;
    Claim incoming_claim; /* on both */
    double inputs_full_at_ms, flood_full_at_ms;

    Outbox outbox;
    size_t unchecked_bytes; /* written since the socket was last known to have room */

    struct Audience *audience;
    struct Connection *next_in_audience, **audience_link;
    RaceId race;
    Viewpoint viewpoint;
    bool snapshot_due;
} Connection;

/* Once `socket`, `shared`, `id` and `peer` are set. */
void connection_opened(Connection *connection);
void connection_closed(Connection *connection);
void connection_receive(Connection *connection, const void *piece, size_t size);
void connection_note_life(Connection *connection);
/* Pings a connection that has shown none for a while, and ends one that does not answer. */
void connection_check_life(Connection *connection, int64_t now_ms);
/* Takes the delivery's message. */
void connection_deliver(Connection *connection, Delivery *delivery);
/* Sends the broadcast's new frame: at once if the reader keeps up, and otherwise, when it has
 * caught up, whichever is the newest by then. */
void connection_show(Connection *connection, Broadcast *broadcast);
/* Starts to bring what that will need into the cache. */
void connection_prefetch(const Connection *connection);
/* Says why, and then closes. */
void connection_hang_up(Connection *connection, const Error *reason);
/* These are libwebsockets' callbacks, and return false to close. `broadcast` may be NULL. */
bool connection_write(Connection *connection, Broadcast *broadcast);
bool connection_time_is_up(Connection *connection);
