#include "server/api/gateway.h"

#include "common/base/clock.h"
#include "common/base/memory.h"
#include "server/api/task_table.h"

#include <stdlib.h>

/* After this long the loop does its other work, so that many requests cannot delay a start. */
enum { TURN_NS = 2 * 1000 * 1000 };

struct Gateway {
    uv_async_t wake;
    Api *api;
    GatewayQueues queues;
    Caller *callers[CONNECTIONS_MAX];
};

static void deliver(void *context, Delivery *delivery)
{
    gateway_deliver(&((Gateway *)context)->queues, delivery);
}

static void receive(Caller *caller, const Buffer *request)
{
    Error err;
    if (task_check_size(request, MESSAGE_MAX_BYTES, &err))
        api_receive(caller, request->data, request->size);
    else
        caller_hang_up(caller, err.code, err.message);
}

static void admit(Gateway *gateway, Arrival *arrival)
{
    Caller **caller = &gateway->callers[arrival->connection % CONNECTIONS_MAX];
    if (arrival->kind == ARRIVAL_REQUEST) {
        if (*caller)
            receive(*caller, &arrival->request);
        buffer_free(&arrival->request);
        return;
    }
    api_disconnect(*caller);
    *caller = NULL;
    if (arrival->kind == ARRIVAL_CLOSED)
        return;
    *caller = api_connect(gateway->api, &(CallerOptions){.connection = arrival->connection,
                                                         .address = arrival->address,
                                                         .cookie = arrival->cookie,
                                                         .deliver = deliver,
                                                         .context = gateway});
    if (arrival->state.greeted)
        api_restore(*caller, &arrival->state);
}

static void on_wake(uv_async_t *wake)
{
    Gateway *gateway = wake->data;
    int64_t until_ns = clock_monotonic_ns() + TURN_NS;
    do {
        Arrival arrival;
        if (!gateway->api || !gateway_take_arrival(&gateway->queues, &arrival))
            return;
        admit(gateway, &arrival);
    } while (clock_monotonic_ns() < until_ns);
    uv_async_send(wake);
}

static void wake_club(void *context)
{
    uv_async_send(context);
}

Gateway *gateway_create(uv_loop_t *loop, Api *api, GatewayQueues queues)
{
    Gateway *gateway = memory_zeroed(1, sizeof *gateway);
    gateway->api = api;
    gateway->queues = queues;
    gateway->wake.data = gateway;
    uv_async_init(loop, &gateway->wake, on_wake);
    queue_set_wake(gateway->queues.arrivals, wake_club, &gateway->wake);
    return gateway;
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
    queue_set_wake(gateway->queues.arrivals, NULL, NULL);
    uv_close((uv_handle_t *)&gateway->wake, on_closed);
}
