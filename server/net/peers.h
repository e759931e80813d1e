/* Every open socket, HTTP or WebSocket. When there is room for no more, an idle one from an address
 * that has many is dropped, so that holding sockets open cannot lock others out. */
#pragma once

#include "server/web/exchange.h"

#include <libwebsockets.h>

typedef struct Peer {
    struct Peer *next, **link;
    struct lws *socket;
    char address[PEER_ADDRESS_SIZE];
    uint16_t address_hash;
    Tier tier;
    bool is_kept;    /* a WebSocket that has logged in never makes way */
    bool is_waiting; /* for the club, and so not idle */
    bool is_dropped;
    int64_t active_ms;
    struct HttpRequest *request; /* NULL unless it has begun one */
} Peer;

/* All zero, with a salt, is empty. */
typedef struct {
    uint64_t salt; /* so that nobody can choose an address that counts as another's */
    Peer *first;
    int count, dropped_count;
} Peers;

void peers_add(Peers *peers, struct lws *socket);
/* NULL for a socket that was never added. */
Peer *peer_of(struct lws *socket);
void peers_set_address(const Peers *peers, Peer *peer, const char *address);
/* Cuts the link at once. The peer stays until libwebsockets has noticed, in its next turn. */
void peers_drop(Peers *peers, Peer *peer);
/* Drops one. False if all are kept. */
bool peers_make_room(Peers *peers);
void peers_remove(Peers *peers, Peer *peer);
