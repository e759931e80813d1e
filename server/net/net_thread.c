#include "server/net/net_thread.h"

#include "common/base/clock.h"
#include "common/base/log.h"
#include "common/base/maths.h"
#include "common/base/memory.h"
#include "common/base/thread.h"
#include "server/net/audience.h"
#include "server/net/listener.h"
#include "server/net/tls_sender.h"

#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    ACCEPTING_NS = 1000 * 1000,    /* a turn */
    ADOPTING_NS = 4 * 1000 * 1000, /* a turn: TLS handshakes take 1 ms, and snapshots wait */
    HANDSHAKE_WITHIN_S = 10,
    RECEIVE_BYTES = 4096,
    HEADERS_MAX_BYTES = 4096,
    GOODBYE_WAIT_US = 300000,
    LIFE_CHECK_US = 250000,
    TURNING_AWAY_CHECKS = 6,
    RESTS_FROM_RIDERS = 16,
    RIDERS_A_MS_OF_REST = 4,
    REST_MS = 16, /* while no inputs are due */
    REST_MAX_MS = 54,
    /* Entering a race takes seven steps. For this long after one, rests are only as long as keeps
     * polling to a small share of the time. */
    DIALOGUE_MS = 100,
    RIDERS_A_MS_OF_SHORT_REST = 200,
};

static const Error TOO_MANY_STRANGERS = {
    ERR_BUSY, "too many connections from your address have not logged in; try again in a moment"};

/* libwebsockets would keep a timer for each connection in one sorted list, and walk it at every
 * ping and pong. This turns those off; on_life_check does the job with one timer. */
static const lws_retry_bo_t no_pings = {0};

struct NetThread {
    NetCommons *commons;
    int index;
    struct lws_context *context;
    struct lws_vhost *host;
    BIO_METHOD *sender;
    pthread_t id;
    lws_sorted_usec_list_t goodbye_timer, life_check_timer;
    bool has_started, goodbyes_over, is_checking_life;
    /* This turn of the loop served a page, a long message or many new sockets. Those take many
     * turns, so the thread does not rest. */
    bool is_in_a_transfer;
    int64_t dialogue_ms; /* when it last took a socket, a request or an answer */
    Queue *frames;

    Doorbell doorbell;
    atomic_bool has_rung;
    PeerHome home;
    ConnectionShared shared;
    Audiences audiences;
    Http http;
    int logged_in_count;
    unsigned turning_away_checks; /* so far */
    lws_dll2_owner_t connections;
    Connection *by_id[CONNECTIONS_MAX];
};

static Connection *connection_at(lws_dll2_t *link)
{
    return lws_container_of(link, Connection, in_thread);
}

/* Hangs up on one in `one_in` of those who have not been told yet. */
static void turn_away(NetThread *thread, unsigned one_in, const Error *reason)
{
    unsigned count = 0;
    for (lws_dll2_t *link = thread->connections.head; link; link = link->next)
        if (!connection_at(link)->closing && count++ % one_in == 0)
            connection_hang_up(connection_at(link), reason);
}

static void on_life_check(lws_sorted_usec_list_t *timer)
{
    NetThread *thread = lws_container_of(timer, NetThread, life_check_timer);
    int64_t now_ms = clock_monotonic_ms();
    thread->logged_in_count = 0;
    for (lws_dll2_t *link = thread->connections.head; link; link = link->next) {
        thread->logged_in_count += connection_at(link)->logged_in;
        connection_check_life(connection_at(link), now_ms);
    }
    const Error *reason = thread->commons->turning_away;
    if (!reason)
        thread->turning_away_checks = 0;
    else if (thread->turning_away_checks < TURNING_AWAY_CHECKS)
        turn_away(thread, TURNING_AWAY_CHECKS - thread->turning_away_checks++, reason);
    http_check_life(&thread->http, now_ms);
    /* malloc would keep what a crowd's TLS buffers took, scattered among what is in use. */
    if (peers_has_a_crowd_left(thread->commons->peers))
        malloc_trim(0);
    thread->is_checking_life = thread->home.count > 0;
    if (thread->is_checking_life)
        lws_sul_schedule(thread->context, 0, timer, on_life_check, LIFE_CHECK_US);
}

/* ---- Coming and going ---- */

static void accept_some(NetThread *thread, struct lws *listener)
{
    NetCommons *commons = thread->commons;
    int64_t until_ns = clock_monotonic_ns() + ACCEPTING_NS;
    while (peers_can_take_more(commons->peers) && clock_monotonic_ns() < until_ns) {
        int descriptor = listener_accept(lws_get_socket_fd(listener));
        if (descriptor < 0)
            return;
        if (commons->turning_away)
            close(descriptor);
        else
            peers_add(commons->peers, descriptor, commons->choose_home(commons->chooser));
    }
    thread->is_in_a_transfer = true;
}

static void adopt(NetThread *thread, Peer *peer)
{
    thread->dialogue_ms = clock_monotonic_ms();
    peer->socket = lws_adopt_socket_vhost(thread->host, peer->descriptor);
    if (peer->socket)
        lws_set_opaque_user_data(peer->socket, peer);
    else
        peers_remove(thread->commons->peers, peer);
    if (!thread->is_checking_life)
        on_life_check(&thread->life_check_timer);
}

/* Once the headers are in. */
static void look_behind_proxies(NetCommons *commons, Peer *peer)
{
    const Proxies *proxies = commons->options.proxies;
    char forwarded_for[HEADERS_MAX_BYTES], address[PEER_ADDRESS_SIZE];
    if (!proxies->count || lws_hdr_copy(peer->socket, forwarded_for, sizeof forwarded_for,
                                        WSI_TOKEN_X_FORWARDED_FOR) <= 0)
        return;
    if (!proxies_include(proxies, peer->address) &&
        !atomic_exchange(&commons->has_warned_of_a_proxy, true))
        log_warning("%s is not believed about addresses; if it is your proxy, name it in "
                    "--trusted-proxies",
                    peer->address);
    memcpy(address, peer->address, sizeof address);
    proxies_find_client(proxies, forwarded_for, address, sizeof address);
    peers_set_address(commons->peers, peer, address);
}

static bool admit(NetThread *thread, Peer *peer, Connection *connection)
{
    const NetOptions *options = &thread->commons->options;
    uint32_t id;
    look_behind_proxies(thread->commons, peer);
    if (thread->commons->turning_away ||
        !gateway_send_opening(&options->club, thread->index, peer->address,
                              http_read_cookie(peer->socket, &options->site), &id))
        return false;
    *connection =
        (Connection){.socket = peer->socket, .shared = &thread->shared, .id = id, .peer = peer};
    thread->by_id[id % CONNECTIONS_MAX] = connection;
    lws_dll2_add_tail(&connection->in_thread, &thread->connections);
    options->vitals->connections++;
    if (options->tls)
        tls_sender_attach(thread->sender, lws_get_ssl(peer->socket), &peer->descriptor);
    connection_opened(connection);
    return true;
}

static void dismiss(NetThread *thread, Connection *connection)
{
    audiences_seat(&thread->audiences, connection, 0);
    connection_closed(connection);
    thread->by_id[connection->id % CONNECTIONS_MAX] = NULL;
    lws_dll2_remove(&connection->in_thread);
    thread->commons->options.vitals->connections--;
    connection->socket = NULL;
}

/* ---- What other threads send ---- */

static void wake(void *context)
{
    lws_cancel_service(context);
}

/* A thread that rests waits for a frame, so an empty one wakes it wherever it is. */
static void ring(Doorbell *doorbell)
{
    NetThread *thread = lws_container_of(doorbell, NetThread, doorbell);
    if (!atomic_exchange(&thread->has_rung, true))
        queue_push(thread->frames, &(SharedBytes *){NULL});
}

static bool answer_door(NetThread *thread)
{
    if (!atomic_exchange(&thread->has_rung, false))
        return false;
    budgets_cut_off_ousted(thread->commons->budgets, &thread->doorbell);
    int64_t until_ns = clock_monotonic_ns() + ADOPTING_NS;
    for (Errand errand; peers_take_errand(thread->commons->peers, &thread->home, &errand);) {
        if (errand.kind == ERRAND_ADOPT)
            adopt(thread, errand.peer);
        else
            connection_hang_up(lws_wsi_user(errand.peer->socket), &TOO_MANY_STRANGERS);
        if (clock_monotonic_ns() >= until_ns) {
            ring(&thread->doorbell);
            break;
        }
    }
    return true;
}

static void on_audience(void *context, RaceId race, int change)
{
    const NetThread *thread = context;
    const NetOptions *options = &thread->commons->options;
    frame_relay_follow(thread->commons->frames, thread->index, race, change > 0);
    if (options->on_audience)
        options->on_audience(options->audience_context, race, change);
}

static void show(NetThread *thread, SharedBytes *frame)
{
    if (frame)
        audiences_show(&thread->audiences, frame, clock_monotonic_ms());
}

/* True if there was more than frames, which leaves libwebsockets something to do. */
static bool take_from_queues(NetThread *thread)
{
    bool has_more = false;
    for (Delivery delivery;
         gateway_take_delivery(&thread->shared.club, thread->index, &delivery);) {
        Connection *connection = thread->by_id[delivery.connection % CONNECTIONS_MAX];
        if (!connection || connection->id != delivery.connection) {
            delivery_free(&delivery);
            continue;
        }
        has_more = true;
        if (delivery.answers)
            thread->dialogue_ms = clock_monotonic_ms();
        connection_deliver(connection, &delivery);
        audiences_seat(&thread->audiences, connection, connection->race);
    }
    for (SharedBytes *frame; queue_pop(thread->frames, &frame);)
        show(thread, frame);
    audiences_send(&thread->audiences);
    thread->commons->options.vitals->snapshots += thread->shared.snapshot_count;
    thread->shared.snapshot_count = 0;
    has_more |= http_take_responses(&thread->http);
    return answer_door(thread) || has_more;
}

/* ---- libwebsockets ---- */

static void receive(NetThread *thread, Connection *connection, const void *in, size_t size)
{
    bool was_asking = connection->asking;
    connection_receive(connection, in, size);
    if (connection->asking && !was_asking)
        thread->dialogue_ms = clock_monotonic_ms();
}

static bool on_websocket(NetThread *thread, Connection *connection,
                         enum lws_callback_reasons reason, const void *in, size_t size)
{
    thread->is_in_a_transfer |= connection->incoming.size > 0 || connection->outbox.first;
    if (reason == LWS_CALLBACK_RECEIVE)
        receive(thread, connection, in, size);
    else if (reason == LWS_CALLBACK_RECEIVE_PONG)
        connection_note_life(connection);
    else if (reason == LWS_CALLBACK_CLOSED)
        dismiss(thread, connection);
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
    NetThread *thread = lws_context_user(lws_get_context(socket));
    Connection *connection = user;
    switch (reason) {
    case LWS_CALLBACK_RAW_RX_FILE:
        accept_some(thread, socket);
        return 0;
    case LWS_CALLBACK_WSI_DESTROY:
        if (peer_of(socket)) {
            http_take_event(&thread->http, peer_of(socket), reason, in, size);
            peers_remove(thread->commons->peers, peer_of(socket));
        }
        return 0;
    case LWS_CALLBACK_HTTP:
        look_behind_proxies(thread->commons, peer_of(socket));
        /* fall through */
    case LWS_CALLBACK_HTTP_BODY:
    case LWS_CALLBACK_HTTP_BODY_COMPLETION:
    case LWS_CALLBACK_HTTP_WRITEABLE:
        thread->is_in_a_transfer = true;
        return http_take_event(&thread->http, peer_of(socket), reason, in, size) ? 0 : -1;
    case LWS_CALLBACK_OPENSSL_LOAD_EXTRA_SERVER_VERIFY_CERTS:
        tls_attach(thread->commons->options.tls, user);
        return 0;
    case LWS_CALLBACK_ESTABLISHED:
        return admit(thread, peer_of(socket), connection) ? 0 : -1;
    case LWS_CALLBACK_RECEIVE:
    case LWS_CALLBACK_RECEIVE_PONG:
    case LWS_CALLBACK_SERVER_WRITEABLE:
    case LWS_CALLBACK_TIMER:
    case LWS_CALLBACK_CLOSED:
        return connection && connection->socket &&
                       on_websocket(thread, connection, reason, in, size)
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
    NetThread *thread = lws_container_of(timer, NetThread, goodbye_timer);
    thread->goodbyes_over = true;
    wake(thread->context);
}

/* Every turn polls every socket, so in a crowd a turn for each input would cost more than all the
 * snapshots. There the thread only sends frames, until it is time to read inputs for the next. */
static void rest(NetThread *thread)
{
    bool rests = thread->logged_in_count >= RESTS_FROM_RIDERS && !thread->is_in_a_transfer;
    thread->is_in_a_transfer = false;
    int64_t began_ms = clock_monotonic_ms();
    int riders_a_ms = began_ms - thread->dialogue_ms < DIALOGUE_MS ? RIDERS_A_MS_OF_SHORT_REST
                                                                   : RIDERS_A_MS_OF_REST;
    int longest_ms = clamp_int(thread->logged_in_count / riders_a_ms, 0, REST_MAX_MS);
    while (!take_from_queues(thread) && rests) {
        int64_t due_ms = audiences_inputs_due_ms(&thread->audiences), now_ms = clock_monotonic_ms();
        int rest_ms = clamp_int((int)((due_ms ? due_ms : began_ms + REST_MS) - now_ms), 0,
                                (int)greater(began_ms + longest_ms - now_ms, 0));
        SharedBytes *frame;
        if (rest_ms == 0)
            return;
        if (queue_pop_within(thread->frames, &frame, rest_ms))
            show(thread, frame);
        else
            rests = false;
    }
}

static void *run(void *context)
{
    NetThread *thread = context;
    pthread_setname_np(pthread_self(), "network");
    thread_ask_for_slice(SLICE_LONG_US);
    while (!thread->commons->is_stopping) {
        audiences_note_reading(&thread->audiences, clock_monotonic_ms());
        lws_service(thread->context, 0);
        rest(thread);
    }
    take_from_queues(thread);
    turn_away(thread, 1, &SERVER_IS_STOPPING);
    lws_sul_schedule(thread->context, 0, &thread->goodbye_timer, on_goodbyes_over, GOODBYE_WAIT_US);
    while (thread->connections.count > 0 && !thread->goodbyes_over)
        lws_service(thread->context, 0);
    lws_sul_cancel(&thread->goodbye_timer);
    lws_sul_cancel(&thread->life_check_timer);
    return NULL;
}

static bool create_context(NetThread *thread)
{
    const NetOptions *options = &thread->commons->options;
    const struct lws_context_creation_info info = {
        .options = LWS_SERVER_OPTION_EXPLICIT_VHOSTS |
                   (options->tls ? LWS_SERVER_OPTION_DO_SSL_GLOBAL_INIT |
                                       LWS_SERVER_OPTION_CREATE_VHOST_SSL_CTX
                                 : 0),
        .port = CONTEXT_PORT_NO_LISTEN_SERVER,
        .protocols = protocols,
        .headers = HTTP_SECURITY_HEADERS,
        .provided_client_ssl_ctx = thread->commons->client_tls,
        .alpn = "http/1.1",
        .retry_and_idle_policy = &no_pings,
        .max_http_header_data = HEADERS_MAX_BYTES,
        .timeout_secs = HANDSHAKE_WITHIN_S,
        .gid = -1,
        .uid = -1,
        .user = thread,
    };
    thread->context = lws_create_context(&info);
    thread->host = thread->context ? lws_create_vhost(thread->context, &info) : NULL;
    return thread->host;
}

static void set_wakes(NetThread *thread, QueueWake *function)
{
    queue_set_wake(thread->shared.club.deliveries[thread->index], function, thread->context);
    queue_set_wake(thread->frames, function, thread->context);
    queue_set_wake(thread->http.responses, function, thread->context);
}

NetThread *net_thread_create(NetCommons *commons, int index)
{
    const NetOptions *options = &commons->options;
    NetThread *thread = memory_zeroed(1, sizeof *thread);
    thread->commons = commons;
    thread->index = index;
    thread->sender = tls_sender_create();
    thread->frames = frame_relay_queue(commons->frames, index);
    thread->doorbell.ring = ring;
    thread->home.doorbell = &thread->doorbell;
    thread->shared = (ConnectionShared){options->club, options->inputs, options->time_scale,
                                        commons->peers, commons->budgets};
    thread->audiences = (Audiences){on_audience, thread};
    thread->http = (Http){&commons->http, options->web.responses[index]};
    if (!create_context(thread)) {
        net_thread_destroy(thread);
        return NULL;
    }
    set_wakes(thread, wake);
    return thread;
}

bool net_thread_listen(NetThread *thread, int listener)
{
    return lws_adopt_descriptor_vhost(thread->host, LWS_ADOPT_RAW_FILE_DESC,
                                      (lws_sock_file_fd_type){.filefd = listener},
                                      protocols[0].name, NULL);
}

bool net_thread_start(NetThread *thread)
{
    thread->has_started = pthread_create(&thread->id, NULL, run, thread) == 0;
    return thread->has_started;
}

PeerHome *net_thread_home(NetThread *thread)
{
    return &thread->home;
}

void net_thread_join(NetThread *thread)
{
    if (thread && thread->has_started)
        pthread_join(thread->id, NULL);
}

void net_thread_destroy(NetThread *thread)
{
    if (!thread)
        return;
    set_wakes(thread, NULL);
    for (Errand errand; peers_take_errand(thread->commons->peers, &thread->home, &errand);)
        if (errand.kind == ERRAND_ADOPT) {
            close(errand.peer->descriptor);
            peers_remove(thread->commons->peers, errand.peer);
        }
    if (thread->context)
        lws_context_destroy(thread->context);
    BIO_meth_free(thread->sender);
    http_free(&thread->http);
    buffer_free(&thread->shared.scratch);
    free(thread);
}
