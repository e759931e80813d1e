#include "server/net/net.h"

#include "common/base/clock.h"
#include "common/base/log.h"
#include "common/base/maths.h"
#include "common/base/memory.h"
#include "common/base/random.h"
#include "common/base/thread.h"
#include "server/net/audience.h"
#include "server/net/http.h"
#include "server/net/listener.h"

#include <malloc.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    OTHER_FILES_MAX = 256, /* descriptors kept free for the database, race logs and commands */
    STRANGERS_AN_ADDRESS_MAX = 256,
    ACCEPTING_NS = 4 * 1000 * 1000, /* a turn: TLS handshakes take 1 ms, and snapshots wait */
    PEERS_A_SPARE_DESCRIPTOR = 64,
    HANDSHAKE_WITHIN_S = 10,
    RECEIVE_BYTES = 4096,
    HEADERS_MAX_BYTES = 4096,
    GOODBYE_WAIT_US = 300000,
    CROWD_SOCKETS = 128,
    LIFE_CHECK_US = 250000,
    RESTS_FROM_RIDERS = 16,
    RIDERS_A_MS_OF_REST = 4,
    REST_MS = 16,
    INPUTS_AFTER_FRAME_MS = 36, /* of the usual 50, which leaves time to read thousands */
};

/* libwebsockets would keep a timer for each connection in one sorted list, and walk it at every
 * ping and pong. This turns those off; on_life_check does the job with one timer. */
static const lws_retry_bo_t no_pings = {0};

struct Net {
    lws_sorted_usec_list_t goodbye_timer; /* first, so that its callback can find the rest */
    lws_sorted_usec_list_t life_check_timer;
    NetOptions options;
    struct lws_context *context;
    pthread_t thread;
    atomic_bool stopping;
    bool goodbyes_over, is_checking_life;
    /* This turn of the loop served a page, a long message or many new sockets. Those take many
     * turns, so the thread does not rest. */
    bool is_in_a_transfer;
    int64_t inputs_due_ms;

    ConnectionShared shared;
    Budgets budgets;
    Peers peers;
    int peer_max;
    int most_peers; /* since memory was last given back */
    int connection_count, logged_in_count;
    uint32_t last_id;
    Connection *connections[CONNECTIONS_MAX];
    Audience *audiences;
    Http http;
    bool has_warned_of_a_proxy;
};

/* malloc would keep what a crowd's TLS buffers took, scattered as it is among what is in use. */
static void give_memory_back_after_a_crowd(Net *net)
{
    if (net->most_peers < CROWD_SOCKETS || net->peers.count > net->most_peers / 2)
        return;
    net->most_peers = net->peers.count;
    malloc_trim(0);
}

static void on_life_check(lws_sorted_usec_list_t *timer)
{
    Net *net = lws_container_of(timer, Net, life_check_timer);
    int64_t now_ms = clock_monotonic_ms();
    net->logged_in_count = 0;
    for (int i = 0; i < CONNECTIONS_MAX; i++)
        if (net->connections[i]) {
            net->logged_in_count += net->connections[i]->logged_in;
            connection_check_life(net->connections[i], now_ms);
        }
    http_check_life(&net->http, now_ms);
    give_memory_back_after_a_crowd(net);
    net->is_checking_life = net->peers.count > 0;
    if (net->is_checking_life)
        lws_sul_schedule(net->context, 0, timer, on_life_check, LIFE_CHECK_US);
}

static void adopt(Net *net, struct lws_vhost *host, int descriptor)
{
    struct lws *socket = lws_adopt_socket_vhost(host, descriptor);
    if (!socket)
        return;
    peers_add(&net->peers, socket);
    if (net->peers.count > net->most_peers)
        net->most_peers = net->peers.count;
    if (!net->is_checking_life)
        on_life_check(&net->life_check_timer);
}

static void accept_some(Net *net, struct lws *listener)
{
    Peers *peers = &net->peers;
    /* Dropped peers keep their descriptors until the next turn. */
    int count_max = net->peer_max + 1 + net->peer_max / PEERS_A_SPARE_DESCRIPTOR;
    int64_t until_ns = clock_monotonic_ns() + ACCEPTING_NS;
    while (peers->count < count_max && clock_monotonic_ns() < until_ns) {
        int descriptor = listener_accept(lws_get_socket_fd(listener));
        if (descriptor < 0)
            return;
        bool is_full = peers->count - peers->dropped_count >= net->peer_max;
        if (net->stopping || (is_full && !peers_make_room(peers)))
            close(descriptor);
        else
            adopt(net, lws_get_vhost(listener), descriptor);
    }
    net->is_in_a_transfer = true;
}

/* Once the headers are in. */
static void look_behind_proxies(Net *net, Peer *peer)
{
    const Proxies *proxies = net->options.proxies;
    char forwarded_for[HEADERS_MAX_BYTES], address[PEER_ADDRESS_SIZE];
    if (!proxies->count || lws_hdr_copy(peer->socket, forwarded_for, sizeof forwarded_for,
                                        WSI_TOKEN_X_FORWARDED_FOR) <= 0)
        return;
    if (!net->has_warned_of_a_proxy && !proxies_include(proxies, peer->address)) {
        net->has_warned_of_a_proxy = true;
        log_warning("%s is not believed about addresses; if it is your proxy, name it in "
                    "--trusted-proxies",
                    peer->address);
    }
    memcpy(address, peer->address, sizeof address);
    proxies_find_client(proxies, forwarded_for, address, sizeof address);
    peers_set_address(&net->peers, peer, address);
}

/* Limits one address's connections that have not logged in. The idlest is closed rather than the
 * newest, which may be a rider reconnecting to a race. */
static void limit_strangers(Net *net, const Peer *newcomer)
{
    int count = 0;
    Connection *idlest = NULL;
    for (int i = 0; i < CONNECTIONS_MAX; i++) {
        Connection *other = net->connections[i];
        if (!other || other->logged_in || other->closing || other->asking || other->race ||
            strcmp(other->peer->address, newcomer->address) != 0)
            continue;
        count++;
        if (!idlest || other->peer->active_ms < idlest->peer->active_ms)
            idlest = other;
    }
    if (count >= STRANGERS_AN_ADDRESS_MAX)
        connection_hang_up(idlest,
                           &(Error){ERR_BUSY, "too many connections from your address have not "
                                              "logged in; try again in a moment"});
}

static bool admit(Net *net, Peer *peer, Connection *connection)
{
    /* Room for every connection's next request and its closing means that no push can fail. */
    if (net->connection_count == CONNECTIONS_MAX ||
        queue_room(net->options.club.arrivals) < 2 * (size_t)net->connection_count + 3)
        return false;
    do
        net->last_id++;
    while (net->connections[net->last_id % CONNECTIONS_MAX]);
    *connection = (Connection){
        .socket = peer->socket, .shared = &net->shared, .id = net->last_id, .peer = peer};
    look_behind_proxies(net, peer);
    limit_strangers(net, peer);
    net->connections[connection->id % CONNECTIONS_MAX] = connection;
    net->options.vitals->connections = ++net->connection_count;
    connection_opened(connection, http_read_cookie(peer->socket, &net->options.site));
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
    for (Delivery delivery; gateway_take_delivery(&net->options.club, &delivery);) {
        Connection *connection = net->connections[delivery.connection % CONNECTIONS_MAX];
        if (!connection || connection->id != delivery.connection) {
            delivery_free(&delivery);
            continue;
        }
        connection_deliver(connection, &delivery);
        audiences_seat(&net->audiences, connection, connection->race);
    }
    for (RaceFrame *frame; queue_pop(net->options.frames, &frame);)
        show(net, frame);
    http_take_responses(&net->http);
}

static bool on_websocket(Net *net, Connection *connection, enum lws_callback_reasons reason,
                         const void *in, size_t size)
{
    net->is_in_a_transfer |= connection->incoming.size > 0 || connection->outbox.first;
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
    case LWS_CALLBACK_WSI_DESTROY:
        if (peer_of(socket)) {
            http_take_event(&net->http, peer_of(socket), reason, in, size);
            peers_remove(&net->peers, peer_of(socket));
        }
        return 0;
    case LWS_CALLBACK_HTTP:
        look_behind_proxies(net, peer_of(socket));
        /* fall through */
    case LWS_CALLBACK_HTTP_BODY:
    case LWS_CALLBACK_HTTP_BODY_COMPLETION:
    case LWS_CALLBACK_HTTP_WRITEABLE:
        net->is_in_a_transfer = true;
        return http_take_event(&net->http, peer_of(socket), reason, in, size) ? 0 : -1;
    case LWS_CALLBACK_OPENSSL_LOAD_EXTRA_SERVER_VERIFY_CERTS:
        tls_attach(net->options.tls, user);
        return 0;
    case LWS_CALLBACK_ESTABLISHED:
        return admit(net, peer_of(socket), connection) ? 0 : -1;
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

/* Every turn polls every socket, so in a crowd a turn for each input would cost more than all the
 * snapshots. There, one turn sends a frame, and one reads the inputs in time for the next. */
static void rest_until_a_frame(Net *net, int64_t turn_began_ms)
{
    int64_t wanted_ms =
        turn_began_ms < net->inputs_due_ms ? net->inputs_due_ms - clock_monotonic_ms() : REST_MS;
    int rest_ms = clamp_int((int)wanted_ms, 0, net->logged_in_count / RIDERS_A_MS_OF_REST);
    RaceFrame *frame;
    bool rests = rest_ms > 0 && net->logged_in_count >= RESTS_FROM_RIDERS && !net->is_in_a_transfer;
    net->is_in_a_transfer = false;
    if (rests && queue_pop_within(net->options.frames, &frame, rest_ms))
        show(net, frame);
}

static void *run(void *context)
{
    Net *net = context;
    pthread_setname_np(pthread_self(), "network");
    thread_ask_for_slice(SLICE_LONG_US);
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
    lws_sul_cancel(&net->life_check_timer);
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
                   (options->tls ? LWS_SERVER_OPTION_DO_SSL_GLOBAL_INIT |
                                       LWS_SERVER_OPTION_CREATE_VHOST_SSL_CTX
                                 : 0),
        .port = CONTEXT_PORT_NO_LISTEN_SERVER,
        .protocols = protocols,
        .headers = HTTP_SECURITY_HEADERS,
        .alpn = "http/1.1",
        .retry_and_idle_policy = &no_pings,
        .max_http_header_data = HEADERS_MAX_BYTES,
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
    http_free(&net->http);
    buffer_free(&net->shared.scratch);
    free(net);
}

Net *net_start(const NetOptions *options, Error *err)
{
    Net *net = memory_zeroed(1, sizeof *net);
    net->options = *options;
    net->budgets = budgets_create();
    net->peers.salt = random_fresh_seed();
    net->shared = (ConnectionShared){options->club, options->inputs, options->time_scale,
                                     options->vitals, &net->budgets};
    net->http = (Http){options->web,  options->vitals,     &net->peers,
                       &net->budgets, .tls = options->tls, .ride_files = ride_files_open()};
    net->peer_max = claim_sockets();
    if (!create_context(net) || pthread_create(&net->thread, NULL, run, net) != 0) {
        error_set(err, ERR_IO, "libwebsockets could not start");
        release(net);
        return NULL;
    }
    queue_set_wake(options->club.deliveries, wake_net, net->context);
    queue_set_wake(options->frames, wake_net, net->context);
    queue_set_wake(options->web.responses, wake_net, net->context);
    return net;
}

void net_stop(Net *net)
{
    if (!net)
        return;
    queue_set_wake(net->options.club.deliveries, NULL, NULL);
    queue_set_wake(net->options.frames, NULL, NULL);
    queue_set_wake(net->options.web.responses, NULL, NULL);
    net->stopping = true;
    lws_cancel_service(net->context);
    pthread_join(net->thread, NULL);
    release(net);
}
