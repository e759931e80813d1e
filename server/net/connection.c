#include "server/net/connection.h"

#include "common/base/clock.h"
#include "common/base/maths.h"
#include "common/base/memory.h"
#include "common/base/rate.h"
#include "proto/convert.h"

#include <stdlib.h>
#include <string.h>

enum {
    LOGIN_WITHIN_S = 300,
    GOODBYE_WITHIN_S = 5,
    PING_AFTER_MS = 5000,
    HANG_UP_AFTER_MS = 15000,
    REQUESTS_WAITING_MAX = 256,
    /* Written without asking whether the socket keeps up. A slow reader is this much more behind.
     */
    UNCHECKED_MAX_BYTES = 4096,
    OUTBOX_MAX_BYTES = 2 * MESSAGE_MAX_BYTES,
    /* Twice what the protocol allows, and with a burst for what a stalled link held back. */
    INPUT_HZ = 20,
    INPUT_HZ_MAX = 600,
    INPUT_BURST = 200,
    FLOOD_BURST = 2000,
    CADENCE_MAX_RPM = 255,
    SOCKET_HOT_BYTES = 1024, /* about the size of libwebsockets' record of one */
};

static void list_push(MessageList *list, Buffer message)
{
    list->items = memory_reserve(list->items, &list->capacity, list->first + list->count + 1,
                                 sizeof *list->items);
    list->items[list->first + list->count++] = message;
    list->bytes += message.size;
}

/* Removes the first message without freeing it. */
static void list_pop(MessageList *list)
{
    list->bytes -= list->items[list->first++].size;
    if (--list->count <= list->first) {
        memmove(list->items, list->items + list->first, list->count * sizeof *list->items);
        list->first = 0;
    }
}

static void list_free(MessageList *list)
{
    for (size_t i = 0; i < list->count; i++)
        buffer_free(&list->items[list->first + i]);
    free(list->items);
    *list = (MessageList){0};
}

static void start_timer(Connection *connection, int duration_s)
{
    lws_set_timer_usecs(connection->socket, duration_s * LWS_US_PER_SEC);
}

void connection_note_life(Connection *connection)
{
    connection->alive_ms = clock_monotonic_ms();
    connection->ping = PING_NONE;
}

static Tier tier_of(const Connection *connection)
{
    return connection->logged_in ? TIER_MEMBER : TIER_VISITOR;
}

static bool claim_incoming(Connection *connection)
{
    return claim_bytes(&connection->incoming_claim,
                       &connection->shared->budgets->incoming[tier_of(connection)],
                       connection->incoming.size + connection->requests.bytes);
}

static void free_incoming(Connection *connection)
{
    buffer_free(&connection->incoming);
    list_free(&connection->requests);
    claim_release(&connection->incoming_claim);
}

static void send_message(Connection *connection, Buffer message, Bulk bulk)
{
    outbox_push(&connection->outbox, message, bulk,
                &connection->shared->budgets->outgoing[tier_of(connection)]);
}

static void set_asking(Connection *connection, bool asking)
{
    connection->asking = asking;
    connection->peer->is_waiting = asking;
    connection->peer->active_ms = clock_monotonic_ms();
}

static void ask_next(Connection *connection)
{
    MessageList *requests = &connection->requests;
    if (connection->asking || connection->closing || connection->outbox.first ||
        requests->count == 0 ||
        !gateway_send_request(&connection->shared->club, connection->id,
                              requests->items[requests->first]))
        return;
    list_pop(requests);
    claim_incoming(connection);
    set_asking(connection, true);
}

void connection_check_life(Connection *connection, int64_t now_ms)
{
    ask_next(connection); /* a large one may have had to wait */
    if (now_ms - connection->alive_ms >= HANG_UP_AFTER_MS) {
        lws_set_timeout(connection->socket, PENDING_TIMEOUT_WS_PONG_CHECK_GET_PONG,
                        LWS_TO_KILL_ASYNC);
    } else if (now_ms - connection->alive_ms >= PING_AFTER_MS && connection->ping == PING_NONE) {
        connection->ping = PING_DUE;
        lws_callback_on_writable(connection->socket);
    }
}

static void begin_closing(Connection *connection)
{
    connection->closing = true;
    connection->peer->is_stranger = false;
    free_incoming(connection);
    start_timer(connection, GOODBYE_WITHIN_S);
    lws_callback_on_writable(connection->socket);
}

void connection_hang_up(Connection *connection, const Error *reason)
{
    if (connection->closing)
        return;
    send_message(connection, wire_pack_farewell(reason), (Bulk){0});
    begin_closing(connection);
}

bool connection_time_is_up(Connection *connection)
{
    if (connection->closing)
        return false;
    Error reason;
    error_set(&reason, ERR_DENIED, "nobody logged in within %d s", LOGIN_WITHIN_S);
    if (!connection->may_stay)
        connection_hang_up(connection, &reason);
    return true;
}

static void cut_off_sender(void *connection)
{
    connection_hang_up(connection, &TOO_MUCH_AT_ONCE);
}

/* No reason is sent, because a message may be half written. */
static void cut_off_reader(void *context)
{
    Connection *connection = context;
    outbox_clear(&connection->outbox);
    begin_closing(connection);
}

void connection_opened(Connection *connection)
{
    Doorbell *doorbell = connection->peer->home->doorbell;
    connection->incoming_claim = (Claim){connection, cut_off_sender, doorbell};
    connection->outbox.claim = (Claim){connection, cut_off_reader, doorbell};
    peers_add_stranger(connection->shared->peers, connection->peer);
    connection_note_life(connection);
    start_timer(connection, LOGIN_WITHIN_S);
}

void connection_closed(Connection *connection)
{
    gateway_send_closing(&connection->shared->club, connection->id);
    connection->peer->is_stranger = false;
    connection->peer->is_waiting = false;
    peers_set_kept(connection->shared->peers, connection->peer, false);
    free_incoming(connection);
    outbox_clear(&connection->outbox);
    viewpoint_free(&connection->viewpoint);
}

static void tell_race_when(const Connection *connection, RaceInput input, InputStamp stamp)
{
    const OrderSink *inputs = &connection->shared->inputs;
    input.rider = connection->viewpoint.rider;
    inputs->send(inputs->context,
                 &(RaceOrder){ORDER_APPLY, connection->race, .input = input, .stamp = stamp});
}

static void tell_race(const Connection *connection, RaceInput input)
{
    tell_race_when(connection, input, (InputStamp){0});
}

static bool take_input(Connection *connection, const Wire__Input *input, Error *err)
{
    if (input->power_w > POWER_MAX_W || input->cadence_rpm > CADENCE_MAX_RPM)
        return error_set(err, ERR_RANGE, "an input has at most %d W and %d rpm", POWER_MAX_W,
                         CADENCE_MAX_RPM);
    double allowed_hz = clamp(INPUT_HZ * connection->shared->time_scale, INPUT_HZ, INPUT_HZ_MAX);
    Rate passed_on = {INPUT_BURST, 1000 / allowed_hz};
    Rate tolerated = {FLOOD_BURST, 1000 / (INPUT_HZ * greater(connection->shared->time_scale, 10))};
    int64_t now_ms = clock_monotonic_ms();
    if (!rate_take(tolerated, &connection->flood_full_at_ms, now_ms))
        return error_set(err, ERR_RANGE, "too many inputs; send at most 20 a second");
    if (!connection->race || connection->viewpoint.watching ||
        !rate_take(passed_on, &connection->inputs_full_at_ms, now_ms))
        return true;
    RaceInput reading = {INPUT_POWER,
                         .pedalling = {input->power_w, input->cadence_rpm, input->from_trainer,
                                       input->estimated_power, input->sensor_is_silent}};
    tell_race_when(connection, reading,
                   (InputStamp){input->measured_ms, input->held_ms, input->held_w});
    if (input->end_s)
        tell_race(connection,
                  (RaceInput){INPUT_WORKOUT, .workout = {input->target_w, input->end_s}});
    if (input->nudge)
        tell_race(connection, (RaceInput){INPUT_NUDGE, .nudge = input->nudge < 0 ? -1 : 1});
    if (input->intent)
        tell_race(connection, (RaceInput){INPUT_INTENT, .intent = (Intent)input->intent});
    return true;
}

static bool take_request(Connection *connection, Error *err)
{
    MessageList *requests = &connection->requests;
    if (requests->count == REQUESTS_WAITING_MAX ||
        requests->bytes + connection->incoming.size > MESSAGE_MAX_BYTES)
        return error_set(err, ERR_RANGE, "too many requests are waiting for their replies");
    list_push(requests, connection->incoming);
    connection->incoming = (Buffer){0};
    ask_next(connection);
    return true;
}

static bool take_message(Connection *connection, Error *err)
{
    /* Large messages are left to the club, so that unpacking one never delays a snapshot. */
    Arena arena = {0};
    const Buffer *bytes = &connection->incoming;
    const Wire__Request *request =
        connection->logged_in && bytes->size <= REQUEST_MAX_BYTES
            ? wire_unpack(&arena, &wire__request__descriptor, bytes->data, bytes->size)
            : NULL;
    bool ok = request && request->body_case == WIRE__REQUEST__BODY_INPUT
                  ? take_input(connection, request->input, err)
                  : take_request(connection, err);
    arena_free(&arena);
    connection->incoming.size = 0;
    return ok;
}

static bool take_piece(Connection *connection, const void *piece, size_t size, Error *err)
{
    size_t limit_bytes = connection->logged_in ? MESSAGE_MAX_BYTES : REQUEST_MAX_BYTES;
    if (!lws_frame_is_binary(connection->socket))
        return error_set(err, ERR_MALFORMED, "messages must be binary protobuf, not text");
    if (connection->incoming.size + size > limit_bytes)
        return error_set(err, ERR_RANGE, "the message is larger than the limit of %zu bytes%s",
                         limit_bytes, connection->logged_in ? "" : " before logging in");
    budget_append(&connection->incoming, piece, size);
    if (lws_is_final_fragment(connection->socket))
        return take_message(connection, err);
    /* A long upload holds up the pong that would show that the sender is alive. */
    connection_note_life(connection);
    return true;
}

void connection_receive(Connection *connection, const void *piece, size_t size)
{
    Error err;
    if (connection->closing)
        return;
    if (!take_piece(connection, piece, size, &err))
        connection_hang_up(connection, &err);
    else if (!claim_incoming(connection))
        cut_off_sender(connection);
}

void connection_deliver(Connection *connection, Delivery *delivery)
{
    if (connection->closing || delivery->message.size == 0)
        delivery_free(delivery);
    else
        send_message(connection, delivery->message, delivery->bulk);
    if (connection->closing)
        return;
    bool may_stay = delivery->state.logged_in || delivery->state.is_spectator;
    if (connection->may_stay && !may_stay)
        start_timer(connection, LOGIN_WITHIN_S);
    /* Setting a timer walks the list of them all, so this one must not stay in it. */
    if (!connection->may_stay && may_stay)
        lws_set_timer_usecs(connection->socket, LWS_SET_TIMER_USEC_CANCEL);
    connection->may_stay = may_stay;
    connection->logged_in = delivery->state.logged_in;
    connection->peer->is_stranger = !delivery->state.race;
    peers_set_kept(connection->shared->peers, connection->peer, delivery->state.logged_in);
    if (delivery->answers)
        set_asking(connection, false);
    bool has_moved = connection->race != delivery->state.race;
    connection->race = delivery->state.race;
    if (delivery->fresh_snapshots || has_moved) {
        viewpoint_free(&connection->viewpoint);
        connection->snapshot_due = false;
    }
    connection->viewpoint.rider = delivery->state.rider;
    connection->viewpoint.watching = delivery->state.watching;
    if (delivery->hang_up || connection->outbox.bytes > OUTBOX_MAX_BYTES)
        begin_closing(connection);
    ask_next(connection);
    lws_callback_on_writable(connection->socket);
}

/* libwebsockets needs room in front of the bytes for its frame header. */
static Buffer *begin_frame(Connection *connection)
{
    Buffer *scratch = &connection->shared->scratch;
    scratch->size = 0;
    buffer_extend(scratch, LWS_PRE);
    return scratch;
}

static bool send_frame(Connection *connection, bool first, bool last)
{
    Buffer *scratch = &connection->shared->scratch;
    connection->unchecked_bytes += scratch->size;
    return lws_write(connection->socket, scratch->data + LWS_PRE, scratch->size - LWS_PRE,
                     lws_write_ws_flags(LWS_WRITE_BINARY, first, last)) >= 0;
}

static void write_again_if_need_be(Connection *connection)
{
    if (connection->outbox.first || connection->snapshot_due || connection->closing)
        lws_callback_on_writable(connection->socket);
}

/* The ping has one byte of payload, because libwebsockets does not report an empty pong. */
static bool write_ping(Connection *connection)
{
    Buffer *scratch = begin_frame(connection);
    buffer_append(scratch, "?", 1);
    connection->ping = PING_SENT;
    write_again_if_need_be(connection);
    return lws_write(connection->socket, scratch->data + LWS_PRE, 1, LWS_WRITE_PING) >= 0;
}

static bool write_outbox(Connection *connection)
{
    OutboxPiece piece = outbox_take(&connection->outbox, PIECE_BYTES, begin_frame(connection));
    ask_next(connection);
    write_again_if_need_be(connection);
    return send_frame(connection, piece.is_first, piece.is_last);
}

static bool write_snapshot(Connection *connection, Broadcast *broadcast)
{
    connection->snapshot_due = false;
    if (!viewpoint_write(&connection->viewpoint, broadcast, begin_frame(connection)))
        return true;
    connection->shared->snapshot_count++;
    return send_frame(connection, true, true);
}

static bool keeps_up(const Connection *connection)
{
    return connection->unchecked_bytes < UNCHECKED_MAX_BYTES && !connection->outbox.first &&
           !connection->closing && !lws_partial_buffered(connection->socket);
}

void connection_show(Connection *connection, Broadcast *broadcast)
{
    connection->snapshot_due = true;
    if (keeps_up(connection) && !write_snapshot(connection, broadcast))
        peers_drop(connection->shared->peers, connection->peer);
    else if (!keeps_up(connection))
        lws_callback_on_writable(connection->socket);
}

void connection_prefetch(const Connection *connection)
{
    memory_prefetch(connection->socket, SOCKET_HOT_BYTES);
    memory_prefetch(connection->viewpoint.told.frames, connection->viewpoint.told.count);
}

bool connection_write(Connection *connection, Broadcast *broadcast)
{
    connection->unchecked_bytes = 0;
    if (connection->ping == PING_DUE)
        return write_ping(connection);
    if (connection->outbox.first)
        return write_outbox(connection);
    if (connection->closing) {
        lws_close_reason(connection->socket, LWS_CLOSE_STATUS_NORMAL, NULL, 0);
        return false;
    }
    /* Only ever the newest frame: a slow reader skips those in between. */
    connection->snapshot_due &= broadcast != NULL;
    return !connection->snapshot_due || write_snapshot(connection, broadcast);
}
