/* One network thread: a libwebsockets context, and the sockets that were dealt to it.
 *
 * Every turn of libwebsockets polls every socket. So snapshots are written outside its turns, and
 * in a crowd a thread takes one turn a frame, which reads the inputs for the next. */
#pragma once

#include "server/net/frame_relay.h"
#include "server/net/http.h"
#include "server/net/net.h"

/* What all threads use. */
typedef struct {
    NetOptions options;
    Peers *peers;
    Budgets *budgets;
    FrameRelay *frames;
    HttpCommons http;
    /* Never used. Without it each context would load the system's authorities to make its own,
     * and all but the last would fail to free that. */
    SSL_CTX *client_tls;
    PeerHome *(*choose_home)(void *chooser); /* for a new socket */
    void *chooser;
    _Atomic(const Error *) turning_away; /* why; NULL while people are let in */
    atomic_bool is_stopping;             /* whoever sets it rings every doorbell */
    atomic_bool has_warned_of_a_proxy;
} NetCommons;

typedef struct NetThread NetThread;

/* NULL on failure. `index` picks its queues. */
NetThread *net_thread_create(NetCommons *commons, int index);
/* Before it starts. Takes the descriptor. */
bool net_thread_listen(NetThread *thread, int listener);
bool net_thread_start(NetThread *thread);
PeerHome *net_thread_home(NetThread *thread);
/* Once `is_stopping` is set. Accepts NULL, and one that never started. */
void net_thread_join(NetThread *thread);
/* Once all have ended. */
void net_thread_destroy(NetThread *thread);
