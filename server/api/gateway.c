#include "server/api/gateway.h"

#include "common/base/clock.h"
#include "common/base/memory.h"
#include "server/api/task_table.h"

#include <stdatomic.h>
#include <stdlib.h>

enum {
    /* After this long the loop does its other work, so that many requests cannot delay a start. */
    TURN_NS = 2 * 1000 * 1000,
    QUEUE_MAX_BYTES = 2 * MESSAGE_MAX_BYTES,
};

typedef struct GatewayLoad {
    atomic_size_t request_bytes, delivery_bytes;
} GatewayLoad;

struct Gateway {
    uv_async_t wake;
    Api *api;
    GatewayQueues queues;
    GatewayLoad load;
    Caller *callers[CONNECTIONS_MAX];
};

bool gateway_send_request(const GatewayQueues *queues, uint32_t connection, Buffer request)
{
    if (request.size > REQUEST_MAX_BYTES &&
        queues->load->request_bytes + request.size > QUEUE_MAX_BYTES)
        return false;
    queues->load->request_bytes += request.size;
    queue_push(queues->arrivals, &(Arrival){ARRIVAL_REQUEST, connection, .request = request});
    return true;
}

bool gateway_take_delivery(const GatewayQueues *queues, Delivery *delivery)
{
    if (!queue_pop(queues->deliveries, delivery))
        return false;
    queues->load->delivery_bytes -= delivery->message.size;
    return true;
}

static void deliver(void *context, Delivery *delivery)
{
    Gateway *gateway = context;
    /* The network thread never waits for this one, so there will be room. */
    while (gateway->load.delivery_bytes > QUEUE_MAX_BYTES)
        clock_sleep_ms(1);
    gateway->load.delivery_bytes += delivery->message.size;
    while (!queue_push(gateway->queues.deliveries, delivery))
        clock_sleep_ms(1);
}

static void admit(Gateway *gateway, Arrival *arrival)
{
    Caller **caller = &gateway->callers[arrival->connection % CONNECTIONS_MAX];
    Error err;
    if (arrival->kind == ARRIVAL_OPENED) {
        *caller = api_connect(gateway->api, &(CallerOptions){.connection = arrival->connection,
                                                             .address = arrival->address,
                                                             .cookie = arrival->cookie,
                                                             .deliver = deliver,
                                                             .context = gateway});
    } else if (arrival->kind == ARRIVAL_REQUEST) {
        if (task_check_size(&arrival->request, MESSAGE_MAX_BYTES, &err))
            api_receive(*caller, arrival->request.data, arrival->request.size);
        else
            caller_hang_up(*caller, err.code, err.message);
        gateway->load.request_bytes -= arrival->request.size;
        buffer_free(&arrival->request);
    } else {
        api_disconnect(*caller);
        *caller = NULL;
    }
}

static void on_wake(uv_async_t *wake)
{
    Gateway *gateway = wake->data;
    int64_t until_ns = clock_monotonic_ns() + TURN_NS;
    do {
        Arrival arrival;
        if (!gateway->api || !queue_pop(gateway->queues.arrivals, &arrival))
            return;
        admit(gateway, &arrival);
    } while (clock_monotonic_ns() < until_ns);
    uv_async_send(wake);
}

static void wake_club(void *context)
{
    uv_async_send(context);
}

Gateway *gateway_create(uv_loop_t *loop, Api *api)
{
    Gateway *gateway = memory_zeroed(1, sizeof *gateway);
    gateway->api = api;
    gateway->queues.arrivals = queue_create(sizeof(Arrival), ARRIVALS_MAX);
    gateway->queues.deliveries = queue_create(sizeof(Delivery), DELIVERIES_MAX);
    gateway->queues.load = &gateway->load;
    gateway->wake.data = gateway;
    uv_async_init(loop, &gateway->wake, on_wake);
    queue_set_wake(gateway->queues.arrivals, wake_club, &gateway->wake);
    return gateway;
}

GatewayQueues gateway_queues(const Gateway *gateway)
{
    return gateway->queues;
}

void gateway_close(Gateway *gateway)
{
    if (!gateway)
        return;
    gateway->api = NULL;
    for (int i = 0; i < CONNECTIONS_MAX; i++)
        api_disconnect(gateway->callers[i]);
}

static void on_closed(uv_handle_t *wake)
{
    free(wake->data);
}

void gateway_destroy(Gateway *gateway)
{
    if (!gateway)
        return;
    for (Arrival arrival; queue_pop(gateway->queues.arrivals, &arrival);)
        if (arrival.kind == ARRIVAL_REQUEST)
            buffer_free(&arrival.request);
    for (Delivery delivery; queue_pop(gateway->queues.deliveries, &delivery);)
        delivery_free(&delivery);
    queue_destroy(gateway->queues.arrivals);
    queue_destroy(gateway->queues.deliveries);
    uv_close((uv_handle_t *)&gateway->wake, on_closed);
}
