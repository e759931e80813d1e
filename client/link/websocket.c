/* libwebsockets on its own poll loop. Messages are written only from the writable callback, long
 * ones in fragments so that pings get through, and are put together again on the way in. */
#include "client/link/websocket.h"

#include "client/link/trust.h"
#include "common/base/clock.h"
#include "common/base/memory.h"
#include "common/base/text.h"
#include "proto/convert.h"

#include <libwebsockets.h>
#include <stdlib.h>
#include <string.h>

enum {
    FRAGMENT_BYTES = 16384,
    DIAL_TIMEOUT_S = 10,
    PING_AFTER_S = 5,
    HANG_UP_AFTER_S = 15,
    DESCRIPTORS_MAX = 16,
    PLACE_SIZE = HOST_SIZE + 16,
};

struct WebSocket {
    struct lws_context *context;
    lws_sorted_usec_list_t alarm;
    WebSocketHandlers handlers;
    ServerAddress address;
    char place[PLACE_SIZE]; /* HOST:PORT */

    struct lws *wsi;
    bool active;                   /* from dialling until `closed` has been called */
    bool trusted, upgrading, open; /* how far it has got */
    Error reason;                  /* set when we are the one who ends it */
    int64_t heard_ms;
    Buffer incoming;
    Buffer *outgoing;
    size_t outgoing_count, outgoing_capacity;
    size_t written; /* of the first outgoing message */
};

static void drop_messages(WebSocket *socket)
{
    for (size_t i = 0; i < socket->outgoing_count; i++)
        buffer_free(&socket->outgoing[i]);
    socket->outgoing_count = socket->written = 0;
    buffer_free(&socket->incoming);
}

/* libwebsockets tells why an attempt failed only as text for programmers, so we go mostly by how
 * far it got. */
static bool explain_failed_dial(const WebSocket *socket, const char *detail, Error *err)
{
    const char *place = socket->place;
    if (strcasestr(detail, "dns") || strstr(detail, "getaddrinfo"))
        return error_set(err, ERR_IO,
                         "cannot find the host %s; check its spelling and your network",
                         socket->address.host);
    if (clock_monotonic_ms() - socket->heard_ms > (DIAL_TIMEOUT_S - 1) * 1000)
        return error_set(err, ERR_IO, "the server at %s did not answer within %d seconds", place,
                         DIAL_TIMEOUT_S);
    if (socket->upgrading && (socket->address.tls || text_starts_with(detail, "HS:")))
        return error_set(err, ERR_IO, "what answers at %s is not a Paceline server", place);
    if (socket->upgrading)
        return error_set(
            err, ERR_IO,
            "the server at %s hung up at once; if it uses TLS, give its whole wss:// address",
            place);
    if (strstr(detail, "SSL") || strcasestr(detail, "tls"))
        return error_set(
            err, ERR_IO,
            "the server at %s does not answer in TLS; its address may start with ws://", place);
    return error_set(err, ERR_IO,
                     "cannot reach a server at %s; check the address and that it is running",
                     place);
}

static void finish(WebSocket *socket, const char *detail)
{
    if (!socket->active)
        return;
    Error why = socket->reason;
    if (why.code == ERR_NONE && socket->open)
        error_set(&why, ERR_IO, "the connection to %s was lost", socket->place);
    else if (why.code == ERR_NONE)
        explain_failed_dial(socket, detail ? detail : "", &why);
    socket->active = socket->open = false;
    socket->wsi = NULL;
    drop_messages(socket);
    socket->handlers.closed(socket->handlers.context, &why);
}

static int verify_server(X509_STORE_CTX *chain, void *context)
{
    WebSocket *socket = context;
    socket->trusted = trust_check(chain, &socket->address, &socket->reason);
    return socket->trusted;
}

static int on_established(WebSocket *socket)
{
    if (socket->address.tls && !socket->trusted)
        return -1;
    socket->open = true;
    socket->heard_ms = clock_monotonic_ms();
    socket->handlers.opened(socket->handlers.context);
    return 0;
}

static int on_receive(WebSocket *socket, struct lws *wsi, const void *data, size_t size)
{
    if (socket->reason.code != ERR_NONE)
        return -1;
    lws_validity_confirmed(wsi);
    socket->heard_ms = clock_monotonic_ms();
    if (size > MESSAGE_MAX_BYTES - socket->incoming.size) {
        error_set(&socket->reason, ERR_RANGE, "the server sent a message of more than %d MiB",
                  MESSAGE_MAX_BYTES >> 20);
        return -1;
    }
    if (size)
        buffer_append(&socket->incoming, data, size);
    if (lws_is_final_fragment(wsi)) {
        Buffer message = socket->incoming;
        socket->incoming = (Buffer){0};
        socket->handlers.received(socket->handlers.context, message.data, message.size);
        buffer_free(&message);
    }
    return 0;
}

static int on_writable(WebSocket *socket, struct lws *wsi)
{
    if (socket->outgoing_count == 0)
        return 0;
    Buffer *message = &socket->outgoing[0];
    size_t left = message->size - socket->written;
    size_t size = left < FRAGMENT_BYTES ? left : FRAGMENT_BYTES;
    uint8_t frame[LWS_PRE + FRAGMENT_BYTES];
    memcpy(frame + LWS_PRE, message->data + socket->written, size);
    int flags = lws_write_ws_flags(LWS_WRITE_BINARY, socket->written == 0, size == left);
    if (lws_write(wsi, frame + LWS_PRE, size, (enum lws_write_protocol)flags) < (int)size)
        return -1;

    socket->written += size;
    if (size == left) {
        buffer_free(message);
        memmove(message, message + 1, --socket->outgoing_count * sizeof *message);
        socket->written = 0;
    }
    if (socket->outgoing_count)
        lws_callback_on_writable(wsi);
    return 0;
}

static int on_event(struct lws *wsi, enum lws_callback_reasons reason, void *user, void *in,
                    size_t size)
{
    WebSocket *socket = lws_context_user(lws_get_context(wsi));
    switch (reason) {
    case LWS_CALLBACK_OPENSSL_LOAD_EXTRA_CLIENT_VERIFY_CERTS:
        SSL_CTX_set_cert_verify_callback(user, verify_server, socket);
        /* X25519 first: the others cost a server several times as much. */
        SSL_CTX_set1_groups_list((SSL_CTX *)user, "X25519:P-256:P-384");
        SSL_CTX_set_min_proto_version((SSL_CTX *)user, TLS1_2_VERSION);
        return 0;
    case LWS_CALLBACK_CLIENT_APPEND_HANDSHAKE_HEADER:
        socket->upgrading = true;
        return 0;
    case LWS_CALLBACK_CLIENT_ESTABLISHED:
        return on_established(socket);
    case LWS_CALLBACK_CLIENT_RECEIVE:
        return on_receive(socket, wsi, in, size);
    case LWS_CALLBACK_CLIENT_WRITEABLE:
        return on_writable(socket, wsi);
    case LWS_CALLBACK_CLIENT_CONNECTION_ERROR:
        finish(socket, in);
        return 0;
    case LWS_CALLBACK_CLIENT_CLOSED:
    case LWS_CALLBACK_WSI_DESTROY:
        if (wsi == socket->wsi)
            finish(socket, NULL);
        return 0;
    default:
        return 0;
    }
}

static const struct lws_protocols protocols[] = {
    {.name = "paceline",
     .callback = on_event,
     .rx_buffer_size = FRAGMENT_BYTES,
     .tx_packet_size = FRAGMENT_BYTES + LWS_PRE},
    {0},
};

static const lws_retry_bo_t liveness = {.secs_since_valid_ping = PING_AFTER_S,
                                        .secs_since_valid_hangup = HANG_UP_AFTER_S};

WebSocket *websocket_create(const ServerAddress *address, WebSocketHandlers handlers, Error *err)
{
    WebSocket *socket = memory_zeroed(1, sizeof *socket);
    socket->handlers = handlers;
    struct lws_context_creation_info info = {
        .port = CONTEXT_PORT_NO_LISTEN,
        .protocols = protocols,
        .user = socket,
        .gid = -1,
        .uid = -1,
        .fd_limit_per_thread = DESCRIPTORS_MAX,
        .timeout_secs = DIAL_TIMEOUT_S,
        .connect_timeout_secs = DIAL_TIMEOUT_S,
    };
    if (address->tls)
        info.options |= LWS_SERVER_OPTION_DO_SSL_GLOBAL_INIT;
    if (address->pinned)
        info.options |= LWS_SERVER_OPTION_DISABLE_OS_CA_CERTS;
    lws_set_log_level(0, NULL);
    socket->context = lws_create_context(&info);
    if (!socket->context) {
        error_set(err, ERR_IO, "cannot set up networking on this machine");
        free(socket);
        return NULL;
    }
    return socket;
}

void websocket_destroy(WebSocket *socket)
{
    if (!socket)
        return;
    socket->active = false;
    lws_sul_cancel(&socket->alarm);
    lws_context_destroy(socket->context);
    drop_messages(socket);
    free(socket->outgoing);
    free(socket);
}

void websocket_dial(WebSocket *socket, const ServerAddress *address)
{
    socket->address = *address;
    bool ipv6 = strchr(address->host, ':');
    text_format(socket->place, sizeof socket->place, "%s%s%s:%d", ipv6 ? "[" : "", address->host,
                ipv6 ? "]" : "", address->port);
    socket->active = true;
    socket->trusted = socket->upgrading = false;
    socket->heard_ms = clock_monotonic_ms();
    socket->reason = (Error){0};
    /* trust_check looks at the host name. A redirect would carry a token to another server. */
    int tls = LCCSCF_USE_SSL | LCCSCF_SKIP_SERVER_CERT_HOSTNAME_CHECK;
    struct lws_client_connect_info info = {
        .context = socket->context,
        .address = socket->address.host,
        .port = address->port,
        .ssl_connection = LCCSCF_HTTP_NO_FOLLOW_REDIRECT | (address->tls ? tls : 0),
        .path = "/",
        .host = socket->place,
        .local_protocol_name = protocols[0].name,
        .alpn = "http/1.1",
        .retry_and_idle_policy = &liveness,
        .pwsi = &socket->wsi,
    };
    if (!lws_client_connect_via_info(&info))
        finish(socket, NULL);
}

void websocket_send(WebSocket *socket, Buffer *message)
{
    if (!socket->open) {
        buffer_free(message);
        return;
    }
    socket->outgoing = memory_reserve(socket->outgoing, &socket->outgoing_capacity,
                                      socket->outgoing_count + 1, sizeof *message);
    socket->outgoing[socket->outgoing_count++] = *message;
    *message = (Buffer){0};
    lws_callback_on_writable(socket->wsi);
}

void websocket_hang_up(WebSocket *socket, const Error *why)
{
    if (!socket->wsi || socket->reason.code != ERR_NONE)
        return;
    socket->reason = *why;
    lws_set_timeout(socket->wsi, PENDING_TIMEOUT_USER_OK, LWS_TO_KILL_ASYNC);
}

/* A timer that fires just before the poll would leave it to sleep on, so it also wakes it. */
static void on_alarm(lws_sorted_usec_list_t *alarm)
{
    websocket_wake(lws_container_of(alarm, WebSocket, alarm));
}

void websocket_service(WebSocket *socket, int timeout_ms)
{
    /* lws_service ignores its own timeout. */
    lws_sul_schedule(socket->context, 0, &socket->alarm, on_alarm, timeout_ms * LWS_US_PER_MS);
    lws_service(socket->context, 0);
}

void websocket_wake(WebSocket *socket)
{
    lws_cancel_service(socket->context);
}

bool websocket_has_unsent(const WebSocket *socket)
{
    return socket->outgoing_count > 0;
}

bool websocket_is_mid_message(const WebSocket *socket)
{
    return socket->written > 0 || socket->incoming.size > FRAGMENT_BYTES;
}

int64_t websocket_last_heard_ms(const WebSocket *socket)
{
    return socket->heard_ms;
}
