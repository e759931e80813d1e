#include "server/net/net.h"

#include "common/base/clock.h"
#include "common/base/maths.h"
#include "common/base/memory.h"
#include "common/base/thread.h"
#include "server/net/audience.h"
#include "server/net/http.h"
#include "server/net/listener.h"
#include "server/net/renewal.h"

#include <malloc.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    OTHER_FILES_MAX = 256, /* the database, race logs and commands must never find none left */
    STRANGERS_AN_ADDRESS_MAX = 256,
    ACCEPTS_A_TURN = 8, /* TLS handshakes take a millisecond each, and snapshots wait for them */
    HANDSHAKE_WITHIN_S = 10,
    RECEIVE_BYTES = 4096,
    GOODBYE_WAIT_US = 300000,
    CROWD_SOCKETS = 128,
    ROLL_CALL_US = 250000,
    RESTS_FROM_SOCKETS = 16,
    SOCKETS_A_MS_OF_REST = 4,
    REST_MS = 16,
    INPUTS_AFTER_FRAME_MS = 36, /* of the usual 50, which leaves time to read thousands */
};

/* libwebsockets would keep a timer for each connection in one sorted list, and walk it at every
 * ping and pong. This turns those off, for a roll call of our own. */
static const lws_retry_bo_t no_pings = {0};

struct Net {
    lws_sorted_usec_list_t goodbye_timer; /* first, so that its callback can find the rest */
    lws_sorted_usec_list_t renewal_timer, roll_call_timer;
    Renewal renewal;
    NetOptions options;
    struct lws_context *context;
    pthread_t thread;
    atomic_bool stopping;
    bool goodbyes_over;
    bool is_in_a_transfer; /* in this turn: a page or a long message, which needs many */
    int64_t inputs_due_ms;

    ConnectionShared shared;
    int socket_count, socket_max; /* including those that are not WebSockets yet */
    int most_sockets;             /* since memory was last given back */
    int connection_count;
    uint32_t last_id;
    Connection *connections[CONNECTIONS_MAX];
    Audience *audiences;
    Http http;
};

static void accept_some(Net *net, struct lws *listener)
{
    for (int i = 0, socket; i < ACCEPTS_A_TURN; i++) {
        if ((socket = listener_accept(lws_get_socket_fd(listener))) < 0)
            return;
        if (net->socket_count >= net->socket_max || net->stopping)
            close(socket);
        else
            lws_adopt_socket_vhost(lws_get_vhost(listener), socket);
    }
}

static int count_strangers(const Net *net, const char *address)
{
    int count = 0;
    for (int i = 0; i < CONNECTIONS_MAX; i++) {
        const Connection *other = net->connections[i];
        count += other && !other->logged_in && !strcmp(other->address, address);
    }
    return count;
}

/* malloc would keep what a crowd's TLS buffers took, scattered as it is among what is in use. */
static void give_memory_back_after_a_crowd(Net *net)
{
    if (net->most_sockets < CROWD_SOCKETS || net->socket_count > net->most_sockets / 2)
        return;
    net->most_sockets = net->socket_count;
    malloc_trim(0);
}

static void on_roll_call(lws_sorted_usec_list_t *timer)
{
    Net *net = lws_container_of(timer, Net, roll_call_timer);
    int64_t now_ms = clock_monotonic_ms();
    for (int i = 0; i < CONNECTIONS_MAX; i++)
        if (net->connections[i])
            connection_check_life(net->connections[i], now_ms);
    give_memory_back_after_a_crowd(net);
    if (net->connection_count > 0)
        lws_sul_schedule(net->context, 0, timer, on_roll_call, ROLL_CALL_US);
}

static bool admit(Net *net, struct lws *socket, Connection *connection)
{
    /* Room for every connection's next request and its closing means that no push can fail. */
    if (net->connection_count == CONNECTIONS_MAX ||
        queue_room(net->shared.arrivals) < 2 * (size_t)net->connection_count + 3)
        return false;
    do
        net->last_id++;
    while (net->connections[net->last_id % CONNECTIONS_MAX]);
    *connection = (Connection){.socket = socket, .shared = &net->shared, .id = net->last_id};
    http_peer_address(&net->http, socket, connection->address);
    bool crowded = count_strangers(net, connection->address) >= STRANGERS_AN_ADDRESS_MAX;
    net->connections[connection->id % CONNECTIONS_MAX] = connection;
    net->options.vitals->connections = ++net->connection_count;
    connection_opened(connection);
    if (net->connection_count == 1)
        on_roll_call(&net->roll_call_timer);
    if (crowded)
        connection_hang_up(connection,
                           &(Error){ERR_BUSY, "too many connections from your address have not "
                                              "logged in; try again in a moment"});
    return true;
}

static void dismiss(Net *net, Connection *connection)
{
    audiences_seat(&net->audiences, connection, 0);
    connection_closed(connection);
    net->connections[connection->id % CONNECTIONS_MAX] = NULL;
    net->options.vitals->connections = --net->connection_count;
    connection->socket = NULL;
}

static void show(Net *net, RaceFrame *frame)
{
    net->inputs_due_ms = clock_monotonic_ms() + INPUTS_AFTER_FRAME_MS;
    audiences_show(net->audiences, frame);
}

static void take_from_queues(Net *net)
{
    for (Delivery delivery; queue_pop(net->options.club.deliveries, &delivery);) {
        Connection *connection = net->connections[delivery.connection % CONNECTIONS_MAX];
        if (!connection || connection->id != delivery.connection) {
            buffer_free(&delivery.message);
            continue;
        }
        connection_deliver(connection, &delivery);
        audiences_seat(&net->audiences, connection, connection->race);
    }
    for (RaceFrame *frame; queue_pop(net->options.races.frames, &frame);)
        show(net, frame);
    http_take_responses(&net->http);
}

static bool on_websocket(Net *net, Connection *connection, enum lws_callback_reasons reason,
                         const void *in, size_t size)
{
    net->is_in_a_transfer |= connection->incoming.size > 0 || connection->outbox.count > 0;
    if (reason == LWS_CALLBACK_RECEIVE)
        connection_receive(connection, in, size);
    else if (reason == LWS_CALLBACK_RECEIVE_PONG)
        connection_note_life(connection);
    else if (reason == LWS_CALLBACK_CLOSED)
        dismiss(net, connection);
    else if (reason == LWS_CALLBACK_TIMER)
        return connection_time_is_up(connection);
    else
        return connection_write(connection,
                                connection->audience ? connection->audience->broadcast : NULL);
    return true;
}

static int on_event(struct lws *socket, enum lws_callback_reasons reason, void *user, void *in,
                    size_t size)
{
    Net *net = lws_context_user(lws_get_context(socket));
    Connection *connection = user;
    switch (reason) {
    case LWS_CALLBACK_RAW_RX_FILE:
        accept_some(net, socket);
        return 0;
    case LWS_CALLBACK_WSI_CREATE:
        if (++net->socket_count > net->most_sockets)
            net->most_sockets = net->socket_count;
        return 0;
    case LWS_CALLBACK_WSI_DESTROY:
        net->socket_count--;
        http_take_event(&net->http, socket, reason, in, size);
        return 0;
    case LWS_CALLBACK_HTTP:
    case LWS_CALLBACK_HTTP_BODY:
    case LWS_CALLBACK_HTTP_WRITEABLE:
        net->is_in_a_transfer = true;
        return http_take_event(&net->http, socket, reason, in, size) ? 0 : -1;
    case LWS_CALLBACK_OPENSSL_LOAD_EXTRA_SERVER_VERIFY_CERTS:
        net->renewal = (Renewal){user, net->options.certificate_path, net->options.key_path};
        return 0;
    case LWS_CALLBACK_ESTABLISHED:
        return admit(net, socket, connection) ? 0 : -1;
    case LWS_CALLBACK_RECEIVE:
    case LWS_CALLBACK_RECEIVE_PONG:
    case LWS_CALLBACK_SERVER_WRITEABLE:
    case LWS_CALLBACK_TIMER:
    case LWS_CALLBACK_CLOSED:
        return connection && connection->socket && on_websocket(net, connection, reason, in, size)
                   ? 0
                   : -1;
    default:
        return 0;
    }
}

static const struct lws_protocols protocols[] = {
    {.name = "paceline",
     .callback = on_event,
     .per_session_data_size = sizeof(Connection),
     .rx_buffer_size = RECEIVE_BYTES,
     .tx_packet_size = (size_t)2 * PIECE_BYTES},
    {0},
};

static void on_goodbyes_over(lws_sorted_usec_list_t *timer)
{
    Net *net = (Net *)timer;
    net->goodbyes_over = true;
    lws_cancel_service(net->context);
}

static void on_renewal_due(lws_sorted_usec_list_t *timer)
{
    Net *net = lws_container_of(timer, Net, renewal_timer);
    renewal_check(&net->renewal);
    lws_sul_schedule(net->context, 0, timer, on_renewal_due, LWS_US_PER_SEC);
}

/* Every turn polls every socket, so in a crowd a turn for each input would cost more than all the
 * snapshots. There, one turn sends a frame, and one reads the inputs in time for the next. */
static void rest_until_a_frame(Net *net, int64_t turn_began_ms)
{
    int64_t wanted_ms =
        turn_began_ms < net->inputs_due_ms ? net->inputs_due_ms - clock_monotonic_ms() : REST_MS;
    int rest_ms = clamp_int((int)wanted_ms, 0, net->socket_count / SOCKETS_A_MS_OF_REST);
    RaceFrame *frame;
    bool rests = rest_ms > 0 && net->socket_count >= RESTS_FROM_SOCKETS && !net->is_in_a_transfer;
    net->is_in_a_transfer = false;
    if (rests && queue_pop_within(net->options.races.frames, &frame, rest_ms))
        show(net, frame);
}

static void *run(void *context)
{
    Net *net = context;
    pthread_setname_np(pthread_self(), "network");
    thread_ask_for_slice(SLICE_LONG_US);
    if (net->renewal.tls && net->options.renews)
        on_renewal_due(&net->renewal_timer);
    while (!net->stopping) {
        int64_t began_ms = clock_monotonic_ms();
        lws_service(net->context, 0);
        rest_until_a_frame(net, began_ms);
        take_from_queues(net);
    }
    take_from_queues(net);
    for (int i = 0; i < CONNECTIONS_MAX; i++)
        if (net->connections[i])
            connection_hang_up(net->connections[i], &(Error){ERR_BUSY, "the server is stopping"});
    lws_sul_schedule(net->context, 0, &net->goodbye_timer, on_goodbyes_over, GOODBYE_WAIT_US);
    while (net->connection_count > 0 && !net->goodbyes_over)
        lws_service(net->context, 0);
    lws_sul_cancel(&net->goodbye_timer);
    lws_sul_cancel(&net->renewal_timer);
    lws_sul_cancel(&net->roll_call_timer);
    return NULL;
}

static void wake_net(void *context)
{
    lws_cancel_service(context);
}

/* Also lowers the limit, since libwebsockets sizes its tables by it. */
static int claim_sockets(void)
{
    struct rlimit files = {0};
    getrlimit(RLIMIT_NOFILE, &files);
    rlim_t wanted = CONNECTIONS_MAX + OTHER_FILES_MAX;
    files.rlim_cur = files.rlim_max < wanted ? files.rlim_max : wanted;
    setrlimit(RLIMIT_NOFILE, &files);
    int count = (int)files.rlim_cur;
    return count > 2 * OTHER_FILES_MAX ? count - OTHER_FILES_MAX : count / 2;
}

static bool create_context(Net *net)
{
    const NetOptions *options = &net->options;
    lws_set_log_level(0, NULL);
    const struct lws_context_creation_info info = {
        .options = LWS_SERVER_OPTION_EXPLICIT_VHOSTS |
                   (options->key_path ? LWS_SERVER_OPTION_DO_SSL_GLOBAL_INIT : 0),
        .port = CONTEXT_PORT_NO_LISTEN_SERVER,
        .protocols = protocols,
        .ssl_cert_filepath = options->certificate_path,
        .ssl_private_key_filepath = options->key_path,
        .alpn = "http/1.1",
        .retry_and_idle_policy = &no_pings,
        .timeout_secs = HANDSHAKE_WITHIN_S,
        .gid = -1,
        .uid = -1,
        .user = net,
    };
    net->context = lws_create_context(&info);
    struct lws_vhost *host = net->context ? lws_create_vhost(net->context, &info) : NULL;
    if (!host) {
        close(options->listener);
        return false;
    }
    return lws_adopt_descriptor_vhost(host, LWS_ADOPT_RAW_FILE_DESC,
                                      (lws_sock_file_fd_type){.filefd = options->listener},
                                      protocols[0].name, NULL);
}

static void release(Net *net)
{
    if (net->context)
        lws_context_destroy(net->context);
    buffer_free(&net->shared.scratch);
    free(net);
}

Net *net_start(const NetOptions *options, Error *err)
{
    Net *net = memory_zeroed(1, sizeof *net);
    net->options = *options;
    net->shared = (ConnectionShared){options->club.arrivals, options->races.inputs,
                                     options->time_scale, options->vitals};
    net->http.queues = options->web;
    net->http.vitals = options->vitals;
    net->http.proxies = options->proxies;
    net->socket_max = claim_sockets();
    if (!create_context(net) || pthread_create(&net->thread, NULL, run, net) != 0) {
        error_set(err, ERR_IO, "libwebsockets could not start%s",
                  options->key_path ? " with this TLS certificate" : "");
        release(net);
        return NULL;
    }
    queue_set_wake(options->club.deliveries, wake_net, net->context);
    queue_set_wake(options->races.frames, wake_net, net->context);
    queue_set_wake(options->web.responses, wake_net, net->context);
    return net;
}

void net_stop(Net *net)
{
    if (!net)
        return;
    queue_set_wake(net->options.club.deliveries, NULL, NULL);
    queue_set_wake(net->options.races.frames, NULL, NULL);
    queue_set_wake(net->options.web.responses, NULL, NULL);
    net->stopping = true;
    lws_cancel_service(net->context);
    pthread_join(net->thread, NULL);
    release(net);
}
