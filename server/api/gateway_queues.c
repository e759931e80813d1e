#include "server/api/gateway.h"

#include "common/base/memory.h"
#include "common/base/text.h"
#include "proto/convert.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

enum {
    QUEUE_MAX_BYTES = 2 * MESSAGE_MAX_BYTES,
    /* Three for each connection: opened, a request, closed. Beyond that no new one is let in. */
    ARRIVALS_MAX = 3 * CONNECTIONS_MAX,
};

const Error TOO_MUCH_AT_ONCE = {ERR_BUSY,
                                "too much is being uploaded at once; try again in a moment"};

typedef struct GatewayLedger {
    atomic_size_t request_bytes, delivery_bytes;
    /* By id. An entry outlasts its connection, whose thread drops any late delivery. */
    atomic_uchar threads[CONNECTIONS_MAX];

    pthread_mutex_t lock; /* for the rest */
    bool is_taken[CONNECTIONS_MAX];
    int connection_count;
    uint32_t last_id;
} GatewayLedger;

GatewayQueues gateway_queues_create(int network_threads)
{
    GatewayQueues queues = {queue_create(sizeof(Arrival), SIZE_MAX),
                            memory_zeroed(network_threads, sizeof(Queue *)), network_threads,
                            memory_zeroed(1, sizeof(GatewayLedger))};
    for (int i = 0; i < network_threads; i++)
        queues.deliveries[i] = queue_create(sizeof(Delivery), SIZE_MAX);
    pthread_mutex_init(&queues.ledger->lock, NULL);
    return queues;
}

void gateway_queues_destroy(GatewayQueues *queues)
{
    if (!queues->arrivals)
        return;
    for (Arrival arrival; queue_pop(queues->arrivals, &arrival);)
        if (arrival.kind == ARRIVAL_REQUEST)
            buffer_free(&arrival.request);
    queue_destroy(queues->arrivals);
    for (int i = 0; i < queues->thread_count; i++) {
        for (Delivery delivery; queue_pop(queues->deliveries[i], &delivery);)
            delivery_free(&delivery);
        queue_destroy(queues->deliveries[i]);
    }
    free(queues->deliveries);
    pthread_mutex_destroy(&queues->ledger->lock);
    free(queues->ledger);
    *queues = (GatewayQueues){0};
}

/* Ids keep rising, so that a late delivery cannot reach a newer connection. */
static bool take_id(GatewayLedger *ledger, uint32_t *id)
{
    pthread_mutex_lock(&ledger->lock);
    bool has_room = ledger->connection_count < CONNECTIONS_MAX;
    if (has_room) {
        do
            *id = ++ledger->last_id;
        while (ledger->is_taken[*id % CONNECTIONS_MAX]);
        ledger->is_taken[*id % CONNECTIONS_MAX] = true;
        ledger->connection_count++;
    }
    pthread_mutex_unlock(&ledger->lock);
    return has_room;
}

void gateway_relay_arrival(const GatewayQueues *queues, const Arrival *arrival)
{
    if (arrival->kind == ARRIVAL_REQUEST)
        queues->ledger->request_bytes += arrival->request.size;
    queue_push(queues->arrivals, arrival);
}

bool gateway_send_opening(const GatewayQueues *queues, int thread, const char *address,
                          Cookie cookie, uint32_t *connection)
{
    size_t waiting_count = SIZE_MAX - queue_room(queues->arrivals);
    if (waiting_count >= ARRIVALS_MAX || !take_id(queues->ledger, connection))
        return false;
    queues->ledger->threads[*connection % CONNECTIONS_MAX] = (unsigned char)thread;
    Arrival arrival = {ARRIVAL_OPENED, *connection, .cookie = cookie};
    text_copy(arrival.address, sizeof arrival.address, address);
    queue_push(queues->arrivals, &arrival);
    return true;
}

bool gateway_send_request(const GatewayQueues *queues, uint32_t connection, Buffer request)
{
    size_t waiting_bytes = atomic_fetch_add(&queues->ledger->request_bytes, request.size);
    if (request.size > REQUEST_MAX_BYTES && waiting_bytes + request.size > QUEUE_MAX_BYTES) {
        queues->ledger->request_bytes -= request.size;
        return false;
    }
    queue_push(queues->arrivals, &(Arrival){ARRIVAL_REQUEST, connection, .request = request});
    return true;
}

void gateway_send_closing(const GatewayQueues *queues, uint32_t connection)
{
    GatewayLedger *ledger = queues->ledger;
    /* First, so that it is ahead of the opening of whoever gets the same place. */
    queue_push(queues->arrivals, &(Arrival){ARRIVAL_CLOSED, connection});
    pthread_mutex_lock(&ledger->lock);
    ledger->is_taken[connection % CONNECTIONS_MAX] = false;
    ledger->connection_count--;
    pthread_mutex_unlock(&ledger->lock);
}

static size_t weight_bytes(const Delivery *delivery)
{
    return sizeof *delivery + delivery->message.size;
}

bool gateway_take_delivery(const GatewayQueues *queues, int thread, Delivery *delivery)
{
    if (!queue_pop(queues->deliveries[thread], delivery))
        return false;
    size_t had_bytes = atomic_fetch_sub(&queues->ledger->delivery_bytes, weight_bytes(delivery));
    if (had_bytes > QUEUE_MAX_BYTES && had_bytes - weight_bytes(delivery) <= QUEUE_MAX_BYTES)
        queue_wake_again(queues->arrivals);
    return true;
}

bool gateway_take_arrival(const GatewayQueues *queues, Arrival *arrival)
{
    if (queues->ledger->delivery_bytes > QUEUE_MAX_BYTES || !queue_pop(queues->arrivals, arrival))
        return false;
    if (arrival->kind == ARRIVAL_REQUEST)
        queues->ledger->request_bytes -= arrival->request.size;
    return true;
}

void gateway_deliver(const GatewayQueues *queues, Delivery *delivery)
{
    int thread = queues->ledger->threads[delivery->connection % CONNECTIONS_MAX];
    queues->ledger->delivery_bytes += weight_bytes(delivery);
    queue_push(queues->deliveries[thread], delivery);
}
