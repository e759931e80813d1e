/* Where the network thread meets the club's: two queues, and a caller for each connection. */
#pragma once

#include "common/base/queue.h"
#include "server/api/api.h"

enum {
    CONNECTIONS_MAX = 4096, /* a connection's id modulo this is its own while it lasts */
    /* Three for each open connection (opened, a request, closed), and as many for closed ones. */
    ARRIVALS_MAX = 6 * CONNECTIONS_MAX,
    DELIVERIES_MAX = 65536,
};

typedef struct {
    enum { ARRIVAL_OPENED, ARRIVAL_REQUEST, ARRIVAL_CLOSED } kind;
    uint32_t connection;
    union {
        struct {
            char address[PEER_ADDRESS_SIZE];
            Cookie cookie;
        };
        Buffer request;
    };
} Arrival;

typedef struct {
    Queue *arrivals;          /* Arrival, from the network */
    Queue *deliveries;        /* Delivery, to it */
    struct GatewayLoad *load; /* the bytes in both, which are bounded too */
} GatewayQueues;

typedef struct Gateway Gateway;

Gateway *gateway_create(uv_loop_t *loop, Api *api);
GatewayQueues gateway_queues(const Gateway *gateway);
/* For the network thread. Takes the request, unless it is large and others like it still wait. */
bool gateway_send_request(const GatewayQueues *queues, uint32_t connection, Buffer request);
bool gateway_take_delivery(const GatewayQueues *queues, Delivery *delivery);
/* Takes no more requests, and disconnects every caller. */
void gateway_close(Gateway *gateway);
/* After that, and once the network thread has ended. The memory goes when the loop next runs. */
void gateway_destroy(Gateway *gateway);
