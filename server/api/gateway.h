/* Where the network threads meet the club's: queues both ways, and a caller for each connection.
 * A node has the queues and no club, so whatever relays for it stands on the club's side. */
#pragma once

#include "common/base/queue.h"
#include "server/api/api.h"

enum {
    CONNECTIONS_MAX = 32768, /* a connection's id modulo this is its own while it lasts */
    NETWORK_THREADS_MAX = 32,
};

typedef struct {
    enum { ARRIVAL_OPENED, ARRIVAL_REQUEST, ARRIVAL_CLOSED } kind;
    uint32_t connection;
    union {
        struct {
            char address[PEER_ADDRESS_SIZE];
            Cookie cookie;
            CallerState state; /* all zero, unless a node tells of it again */
        };
        Buffer request;
    };
} Arrival;

/* No push to these fails or waits. A connection has one request on its way at a time, and the
 * functions below bound the bytes. */
typedef struct {
    Queue *arrivals;    /* Arrival, from all network threads */
    Queue **deliveries; /* Delivery, one queue for each of them */
    int thread_count;
    struct GatewayLedger *ledger;
} GatewayQueues;

GatewayQueues gateway_queues_create(int network_threads);
/* Once no thread uses them; releases whatever they still hold. Accepts all zero. */
void gateway_queues_destroy(GatewayQueues *queues);

/* ---- The network's side ---- */

/* Gives the connection its id. False if there is room for no more. */
bool gateway_send_opening(const GatewayQueues *queues, int thread, const char *address,
                          Cookie cookie, uint32_t *connection);
/* Takes the request, unless it is large and others like it still wait. */
bool gateway_send_request(const GatewayQueues *queues, uint32_t connection, Buffer request);
extern const Error TOO_MUCH_AT_ONCE; /* what its sender is then told */
void gateway_send_closing(const GatewayQueues *queues, uint32_t connection);
/* Passes on any arrival of a network in another process, which has checked it and chosen its id.
 * Takes its request. Its deliveries go to thread 0. */
void gateway_relay_arrival(const GatewayQueues *queues, const Arrival *arrival);
bool gateway_take_delivery(const GatewayQueues *queues, int thread, Delivery *delivery);

/* ---- The club's side ---- */

/* Also false while too much waits to be delivered; the wake of `arrivals` runs when that is over.
 * The request is the taker's to free. */
bool gateway_take_arrival(const GatewayQueues *queues, Arrival *arrival);
/* Takes its message, to the thread that has the connection. */
void gateway_deliver(const GatewayQueues *queues, Delivery *delivery);

typedef struct Gateway Gateway;

/* The queues are borrowed. */
Gateway *gateway_create(uv_loop_t *loop, Api *api, GatewayQueues queues);
/* Takes no more requests, and disconnects every caller. */
void gateway_close(Gateway *gateway);
/* After that. It lets go of the queues at once, and its memory goes when the loop next runs. */
void gateway_destroy(Gateway *gateway);
