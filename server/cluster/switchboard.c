#include "server/cluster/switchboard.h"

#include "common/base/clock.h"
#include "common/base/memory.h"
#include "server/api/standby.h"
#include "server/cluster/chore.h"
#include "server/cluster/line_coding.h"
#include "server/cluster/roster.h"

#include <stdlib.h>

/* A connection has another id here than on its node, and a new one in each session, so that what
 * the club delivered in one session cannot reach it in the next. Both ids have the same place. */
typedef struct {
    uint32_t here, there; /* `here` is 0 while the place is free */
} Ids;

typedef struct {
    MachineId node; /* 0 while it is free */
    Line line;
    Ids *ids; /* CONNECTIONS_MAX of them, from its first use */
    GatewayQueues queues;
    Gateway *gateway;
} Port;

struct Switchboard {
    Broker *broker;
    Chore *chore;
    BrokerListener *listener;
    Queue *inbox, *web_requests, *web_responses;
    Port ports[NODES_MAX - 1];
    uint32_t opened_count;
};

static Port *find_port(Switchboard *board, MachineId node)
{
    for (size_t i = 0; i < COUNT_OF(board->ports); i++)
        if (board->ports[i].node == node)
            return &board->ports[i];
    return NULL;
}

static void close_connection(Port *port, Ids *ids)
{
    if (ids->here)
        gateway_relay_arrival(&port->queues, &(Arrival){ARRIVAL_CLOSED, ids->here});
    ids->here = 0;
}

static void end_session(Switchboard *board, Port *port)
{
    if (!port->line.session)
        return;
    line_refuse(board->broker, line_subject_of_node(port->node), port->line.session);
    line_close(&port->line);
    for (int i = 0; i < CONNECTIONS_MAX; i++)
        close_connection(port, &port->ids[i]);
}

/* ---- From the nodes ---- */

static void take_arrival(Switchboard *board, Port *port, Coder *message)
{
    Arrival arrival = {.request = {0}};
    code_arrival(message, &arrival);
    uint32_t place = arrival.connection % CONNECTIONS_MAX;
    Ids *ids = &port->ids[place];
    bool is_open = !message->in.failed && ids->here && ids->there == arrival.connection;
    if (arrival.kind == ARRIVAL_OPENED && !message->in.failed) {
        uint32_t round = board->opened_count++ % (UINT32_MAX / CONNECTIONS_MAX) + 1;
        *ids = (Ids){round * CONNECTIONS_MAX + place, arrival.connection};
        arrival.connection = ids->here;
        gateway_relay_arrival(&port->queues, &arrival);
    } else if (arrival.kind == ARRIVAL_CLOSED && is_open) {
        close_connection(port, ids);
    } else if (arrival.kind == ARRIVAL_REQUEST &&
               !(is_open && gateway_send_request(&port->queues, ids->here, arrival.request))) {
        buffer_free(&arrival.request);
        Delivery refusal = standby_hang_up(ids->here, &TOO_MUCH_AT_ONCE);
        if (is_open)
            gateway_deliver(&port->queues, &refusal);
        else
            delivery_free(&refusal);
    }
}

static void take_web_request(Switchboard *board, const Port *port, Coder *message)
{
    WebExchange *exchange = memory_zeroed(1, sizeof *exchange);
    exchange->reply_to = board->web_responses;
    exchange->relayed.session = port->line.session;
    CODE(message, exchange->relayed.number);
    code_web_request(message, exchange);
    if (message->in.failed)
        web_exchange_destroy(exchange);
    else
        queue_push(board->web_requests, &exchange);
}

/* A node knocks with number 0 until it is answered. */
static Port *answer_knock(Switchboard *board, MachineId node, uint64_t session)
{
    Port *port = find_port(board, node);
    if (!port && !(port = find_port(board, 0)))
        return NULL;
    if (port->line.session == session)
        return NULL;
    end_session(board, port);
    port->node = node;
    port->line = line_open(session);
    port->ids = port->ids ? port->ids : memory_zeroed(CONNECTIONS_MAX, sizeof(Ids));
    return port;
}

static void take_message(Switchboard *board, const LineMessage *received)
{
    Coder message = coder_reading(received->bytes.data, received->bytes.size);
    LineHead head = line_read_head(&message);
    if (!coder_require(&message, head.session && received->sender))
        return;
    Port *port = head.number == 0 ? answer_knock(board, received->sender, head.session)
                                  : find_port(board, received->sender);
    if (!port || port->line.session != head.session) {
        if (head.number > 0 && head.number < UINT64_MAX)
            line_refuse(board->broker, line_subject_of_node(received->sender), head.session);
        return;
    }
    coder_require(&message, line_hear(&port->line, head));
    for (LineItem item; line_next(&message, &item);)
        if (item == ITEM_SOCKET)
            take_arrival(board, port, &message);
        else
            take_web_request(board, port, &message);
    if (message.in.failed)
        end_session(board, port);
}

/* ---- To the nodes ---- */

static void flush(Switchboard *board, Port *port)
{
    line_flush(&port->line, board->broker, line_subject_of_node(port->node));
}

static void pass_deliveries(Switchboard *board, Port *port)
{
    for (Delivery delivery; gateway_take_delivery(&port->queues, 0, &delivery);) {
        const Ids *ids = &port->ids[delivery.connection % CONNECTIONS_MAX];
        if (ids->here == delivery.connection) {
            Coder coder = line_add(&port->line, ITEM_SOCKET);
            delivery.connection = ids->there;
            code_delivery(&coder, &port->line, &delivery);
        }
        delivery_free(&delivery);
        if (port->line.out.size >= BROKER_PIECE_BYTES)
            flush(board, port);
    }
}

static void pass_web_responses(Switchboard *board)
{
    for (WebExchange *exchange; queue_pop(board->web_responses, &exchange);) {
        for (Port *port = board->ports; port < board->ports + COUNT_OF(board->ports); port++)
            if (port->line.session == exchange->relayed.session) {
                Coder coder = line_add(&port->line, ITEM_WEB);
                CODE(&coder, exchange->relayed.number);
                code_web_response(&coder, NULL, exchange);
                flush(board, port);
            }
        web_exchange_destroy(exchange);
    }
}

static int take_turn(void *context)
{
    Switchboard *board = context;
    int64_t began_ms = clock_monotonic_ms();
    for (LineMessage message; queue_pop(board->inbox, &message); buffer_free(&message.bytes))
        take_message(board, &message);
    pass_web_responses(board);
    for (Port *port = board->ports; port < board->ports + COUNT_OF(board->ports); port++) {
        if (port->ids)
            pass_deliveries(board, port);
        if (port->node && began_ms - port->line.heard_ms > SILENT_IS_DEAD_MS) {
            end_session(board, port);
            port->node = 0;
        } else if (port->line.session) {
            flush(board, port);
        }
    }
    return LINE_BEAT_MS;
}

/* ---- Starting and stopping ---- */

Switchboard *switchboard_create(Broker *broker, uv_loop_t *loop, Api *api, Queue *web_requests)
{
    Switchboard *board = memory_zeroed(1, sizeof *board);
    board->broker = broker;
    board->chore = chore_create("switchboard", take_turn, board);
    board->inbox = line_inbox_create();
    board->web_requests = web_requests;
    board->web_responses = queue_create(sizeof(WebExchange *), SIZE_MAX);
    queue_set_wake(board->inbox, chore_ring, board->chore);
    queue_set_wake(board->web_responses, chore_ring, board->chore);
    for (Port *port = board->ports; port < board->ports + COUNT_OF(board->ports); port++) {
        port->queues = gateway_queues_create(1);
        port->gateway = gateway_create(loop, api, port->queues);
        queue_set_wake(port->queues.deliveries[0], chore_ring, board->chore);
    }
    return board;
}

bool switchboard_start(Switchboard *board, Error *err)
{
    board->listener =
        broker_listen(board->broker, line_subject_of_hub(), line_receive, board->inbox);
    return chore_start(board->chore, err);
}

void switchboard_stop(Switchboard *board)
{
    if (!board)
        return;
    broker_unlisten(board->listener);
    chore_stop(board->chore);
    for (Port *port = board->ports; port < board->ports + COUNT_OF(board->ports); port++) {
        end_session(board, port);
        gateway_close(port->gateway);
    }
}

void switchboard_destroy(Switchboard *board)
{
    if (!board)
        return;
    for (Port *port = board->ports; port < board->ports + COUNT_OF(board->ports); port++) {
        gateway_destroy(port->gateway);
        gateway_queues_destroy(&port->queues);
        free(port->ids);
    }
    for (WebExchange *exchange; queue_pop(board->web_responses, &exchange);)
        web_exchange_destroy(exchange);
    queue_destroy(board->web_responses);
    line_inbox_destroy(board->inbox);
    chore_destroy(board->chore);
    free(board);
}
