#include "server/cluster/uplink.h"

#include "common/base/clock.h"
#include "common/base/log.h"
#include "common/base/memory.h"
#include "common/base/random.h"
#include "server/api/standby.h"
#include "server/cluster/chore.h"
#include "server/cluster/line_coding.h"
#include "server/cluster/roll_shelf.h"

#include <stdlib.h>

enum { HUB_SILENT_MAX_MS = 3000, FIRST_ANSWER_WITHIN_MS = 1500, POLL_MS = 10 };

typedef struct {
    Arrival opening; /* with its state as of the last delivery */
    bool is_asking, is_hung_up;
    Buffer request; /* that the hub has in hand, unless it is large */
} Guest;

struct Uplink {
    Broker *broker;
    GatewayQueues club;
    WebQueues web;
    Vitals *vitals;
    RollShelf *rolls;
    Chore *chore;
    BrokerListener *listener;
    Queue *inbox;
    Line line;
    atomic_bool is_up;
    Lexicon lexicon;
    WebExchange **exchanges; /* that the hub has in hand */
    size_t exchange_count, exchange_capacity;
    uint64_t last_exchange;
    Guest *guests[CONNECTIONS_MAX];
};

static Guest *find_guest(const Uplink *uplink, uint32_t connection)
{
    Guest *guest = uplink->guests[connection % CONNECTIONS_MAX];
    return guest && guest->opening.connection == connection ? guest : NULL;
}

/* Takes the delivery. */
static void deliver(Uplink *uplink, Guest *guest, Delivery *delivery)
{
    guest->opening.state = delivery->state;
    guest->is_hung_up |= delivery->hang_up;
    if (delivery->answers) {
        guest->is_asking = false;
        buffer_free(&guest->request);
    }
    gateway_deliver(&uplink->club, delivery);
}

/* ---- While the hub is away ---- */

static void answer_for_hub(Uplink *uplink, Guest *guest)
{
    Delivery delivery = roll_shelf_answer(uplink->rolls, &guest->opening, &guest->request);
    deliver(uplink, guest, &delivery);
}

static void refuse_exchange(WebExchange *exchange)
{
    enum { UNAVAILABLE = 503 };
    shared_bytes_release(exchange->response.body);
    exchange->response = web_response_from_error(&(Error){ERR_BUSY, HUB_AWAY_SENTENCE});
    exchange->response.status = UNAVAILABLE;
    web_return(exchange);
}

static void lose_hub(Uplink *uplink)
{
    if (uplink->is_up)
        log_warning("the hub is not answering; races go on, and their riders can reconnect");
    uplink->is_up = false;
    line_close(&uplink->line);
    uplink->line = line_open(random_fresh_seed());
    for (int i = 0; i < CONNECTIONS_MAX; i++)
        if (uplink->guests[i] && uplink->guests[i]->is_asking)
            answer_for_hub(uplink, uplink->guests[i]);
    while (uplink->exchange_count > 0)
        refuse_exchange(uplink->exchanges[--uplink->exchange_count]);
}

/* ---- To the hub ---- */

static void send_arrival(Uplink *uplink, Arrival *arrival)
{
    Coder coder = line_add(&uplink->line, ITEM_SOCKET);
    code_arrival(&coder, arrival);
}

static void find_hub(Uplink *uplink)
{
    log_info("the hub is answering");
    uplink->is_up = true;
    uplink->line.sent_count = 1;
    for (int i = 0; i < CONNECTIONS_MAX; i++)
        if (uplink->guests[i] && !uplink->guests[i]->is_hung_up)
            send_arrival(uplink, &uplink->guests[i]->opening);
}

static void remove_guest(Guest **guest)
{
    if (*guest)
        buffer_free(&(*guest)->request);
    free(*guest);
    *guest = NULL;
}

static void take_arrival(Uplink *uplink, Arrival *arrival)
{
    Guest **guest = &uplink->guests[arrival->connection % CONNECTIONS_MAX];
    if (uplink->is_up)
        send_arrival(uplink, arrival);
    if (arrival->kind != ARRIVAL_REQUEST) {
        remove_guest(guest);
        if (arrival->kind == ARRIVAL_OPENED)
            *guest = memory_copy(&(Guest){*arrival}, sizeof(Guest));
        return;
    }
    if (arrival->request.size > REQUEST_MAX_BYTES)
        buffer_free(&arrival->request);
    (*guest)->request = arrival->request;
    (*guest)->is_asking = true;
    if (!uplink->is_up)
        answer_for_hub(uplink, *guest);
}

static void take_web_request(Uplink *uplink, WebExchange *exchange)
{
    if (!uplink->is_up) {
        refuse_exchange(exchange);
        return;
    }
    Coder coder = line_add(&uplink->line, ITEM_WEB);
    exchange->relayed.number = ++uplink->last_exchange;
    CODE(&coder, exchange->relayed.number);
    code_web_request(&coder, exchange);
    buffer_free(&exchange->body);
    uplink->exchanges = memory_reserve(uplink->exchanges, &uplink->exchange_capacity,
                                       uplink->exchange_count + 1, sizeof(WebExchange *));
    uplink->exchanges[uplink->exchange_count++] = exchange;
}

/* ---- From the hub ---- */

static void take_delivery(Uplink *uplink, Coder *message)
{
    Delivery delivery = {0};
    code_delivery(message, &uplink->line, &delivery);
    Guest *guest = find_guest(uplink, delivery.connection);
    if (guest && !message->in.failed)
        deliver(uplink, guest, &delivery);
    else
        delivery_free(&delivery);
}

static void take_web_response(Uplink *uplink, Coder *message)
{
    uint64_t number = read_u64(&message->in);
    size_t i = 0;
    while (i < uplink->exchange_count && uplink->exchanges[i]->relayed.number != number)
        i++;
    if (!coder_require(message, i < uplink->exchange_count))
        return;
    WebExchange *exchange = uplink->exchanges[i];
    code_web_response(message, &uplink->lexicon, exchange);
    if (message->in.failed)
        return;
    uplink->exchanges[i] = uplink->exchanges[--uplink->exchange_count];
    web_return(exchange);
}

static void take_message(Uplink *uplink, const Buffer *bytes)
{
    Coder message = coder_reading(bytes->data, bytes->size);
    LineHead head = line_read_head(&message);
    if (head.session != uplink->line.session)
        return;
    if (coder_require(&message, line_hear(&uplink->line, head)) && !uplink->is_up)
        find_hub(uplink);
    for (LineItem item; line_next(&message, &item);)
        if (item == ITEM_SOCKET)
            take_delivery(uplink, &message);
        else
            take_web_response(uplink, &message);
    if (message.in.failed)
        lose_hub(uplink);
}

static int take_turn(void *context)
{
    Uplink *uplink = context;
    int64_t began_ms = clock_monotonic_ms();
    uplink->vitals->club_beat_ms = began_ms;
    for (LineMessage message; queue_pop(uplink->inbox, &message); buffer_free(&message.bytes))
        take_message(uplink, &message.bytes);
    if (uplink->is_up && began_ms - uplink->line.heard_ms > HUB_SILENT_MAX_MS)
        lose_hub(uplink);
    for (Arrival arrival; gateway_take_arrival(&uplink->club, &arrival);)
        take_arrival(uplink, &arrival);
    for (WebExchange *exchange; queue_pop(uplink->web.requests, &exchange);)
        take_web_request(uplink, exchange);
    if (!uplink->is_up) /* it knocks */
        uplink->line.sent_count = 0;
    line_flush(&uplink->line, uplink->broker, line_subject_of_hub());
    return LINE_BEAT_MS;
}

/* ---- Starting and stopping ---- */

Uplink *uplink_create(Broker *broker, GatewayQueues club, WebQueues web, Vitals *vitals)
{
    Uplink *uplink = memory_zeroed(1, sizeof *uplink);
    uplink->broker = broker;
    uplink->club = club;
    uplink->web = web;
    uplink->vitals = vitals;
    uplink->rolls = roll_shelf_create(broker);
    uplink->chore = chore_create("uplink", take_turn, uplink);
    uplink->inbox = line_inbox_create();
    uplink->line = line_open(random_fresh_seed());
    queue_set_wake(uplink->inbox, chore_ring, uplink->chore);
    queue_set_wake(club.arrivals, chore_ring, uplink->chore);
    queue_set_wake(web.requests, chore_ring, uplink->chore);
    uplink->listener = broker_listen(broker, line_subject_of_node(broker_self(broker)),
                                     line_receive, uplink->inbox);
    return uplink;
}

bool uplink_start(Uplink *uplink, Error *err)
{
    if (!chore_start(uplink->chore, err))
        return false;
    for (int64_t until_ms = clock_monotonic_ms() + FIRST_ANSWER_WITHIN_MS;
         !uplink->is_up && clock_monotonic_ms() < until_ms;)
        clock_sleep_ms(POLL_MS);
    return true;
}

void uplink_fetch_rolls(void *uplink, const Contents *contents)
{
    roll_shelf_refresh(((Uplink *)uplink)->rolls, contents);
}

void uplink_destroy(Uplink *uplink)
{
    if (!uplink)
        return;
    broker_unlisten(uplink->listener);
    queue_set_wake(uplink->club.arrivals, NULL, NULL);
    queue_set_wake(uplink->web.requests, NULL, NULL);
    chore_destroy(uplink->chore);
    for (int i = 0; i < CONNECTIONS_MAX; i++)
        remove_guest(&uplink->guests[i]);
    while (uplink->exchange_count > 0)
        web_exchange_destroy(uplink->exchanges[--uplink->exchange_count]);
    free(uplink->exchanges);
    line_close(&uplink->line);
    line_inbox_destroy(uplink->inbox);
    roll_shelf_destroy(uplink->rolls);
    free(uplink);
}
