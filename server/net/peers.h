/* Every open socket of the process, HTTP or WebSocket, and which thread has it. When there is room
 * for no more, an idle one from an address that has many is dropped, so that holding sockets open
 * cannot lock others out. */
#pragma once

#include "server/net/doorbell.h"
#include "server/web/exchange.h"

#include <libwebsockets.h>

typedef struct Peers Peers;

/* One thread's share. All zero but for the doorbell is empty. */
typedef struct {
    Doorbell *doorbell;
    atomic_int count;
    lws_dll2_owner_t errands; /* under the lock of Peers */
} PeerHome;

/* Its own thread writes the atomic members, and the functions below write the others. */
typedef struct Peer {
    struct lws *socket; /* NULL until its thread has adopted it */
    PeerHome *home;
    int descriptor;
    struct HttpRequest *request; /* NULL unless it has begun one */
    _Atomic Tier tier;
    atomic_bool is_waiting;  /* for the club, and so not idle */
    atomic_bool is_stranger; /* a WebSocket that is neither closing nor watching a race */
    _Atomic int64_t active_ms;

    struct Peer *next, **link; /* among those of its address's hash that are not kept */
    lws_dll2_t errand;
    char address[PEER_ADDRESS_SIZE];
    bool is_kept; /* a WebSocket that has logged in never makes way */
    bool is_one_too_many;
    atomic_bool is_dropped;
} Peer;

typedef enum {
    ERRAND_ADOPT,
    ERRAND_HANG_UP, /* on a stranger whose address has too many */
} ErrandKind;

typedef struct {
    ErrandKind kind;
    Peer *peer;
} Errand;

Peers *peers_create(int count_max);
void peers_destroy(Peers *peers);

/* False while the dropped ones hold all spare descriptors, which they do for a turn. */
bool peers_can_take_more(Peers *peers);
/* Takes the descriptor, drops another peer if need be, and gives `home` the errand to adopt it. */
void peers_add(Peers *peers, int descriptor, PeerHome *home);
/* For a thread whose doorbell has rung. On the way it drops those that others have chosen. */
bool peers_take_errand(Peers *peers, PeerHome *home, Errand *errand);
/* True once, when half of a crowd has gone. */
bool peers_has_a_crowd_left(Peers *peers);

/* ---- For a peer's own thread ---- */

/* NULL for a socket that is no peer. */
Peer *peer_of(struct lws *socket);
void peers_set_address(Peers *peers, Peer *peer, const char *address);
void peers_set_kept(Peers *peers, Peer *peer, bool is_kept);
/* Counts it as a stranger. If its address then has too many, the idlest is hung up on rather than
 * the newest, which may be a rider reconnecting to a race. */
void peers_add_stranger(Peers *peers, Peer *peer);
/* Cuts the link at once. The peer stays until libwebsockets has noticed, in its next turn. */
void peers_drop(Peers *peers, Peer *peer);
void peers_remove(Peers *peers, Peer *peer);
