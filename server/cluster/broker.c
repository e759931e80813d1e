#include "server/cluster/broker.h"

#include "common/base/clock.h"
#include "common/base/file.h"
#include "common/base/log.h"
#include "common/base/memory.h"
#include "common/base/random.h"
#include "common/base/text.h"
#include "server/cluster/broker_address.h"
#include "server/cluster/chore.h"

#include <nats/nats.h>
#include <openssl/ssl.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* A server that has gone silent is left well before the others give this machine up. */
    PING_EVERY_MS = 1000,
    PINGS_UNANSWERED_MAX = 2,
    CONNECT_WITHIN_MS = 1500,
    WRITE_WITHIN_MS = 2000,
    RECONNECT_EVERY_MS = 200,
    CLOSE_WITHIN_MS = 5000,
    WAITING_MAX_BYTES = 256 * 1024 * 1024, /* for one listener */
};

/* A large message, as far as it has come. */
typedef struct {
    MachineId sender;
    Buffer bytes;
} Partial;

struct BrokerListener {
    BrokerListener *next;
    Broker *broker;
    natsSubscription *subscription;
    BrokerHandler *handler;
    void *context;
    Partial *partials;
    size_t partial_count, partial_capacity;
};

struct Broker {
    natsConnection *connection;
    MachineId self;
    atomic_int subscription_count; /* that libnats has not finished with */
    pthread_mutex_t lock;          /* on the listeners, and held while one is called */
    BrokerListener *listeners;
};

/* ---- Connecting ---- */

static void on_lost(natsConnection *connection, void *context)
{
    (void)context;
    if (!natsConnection_IsClosed(connection))
        log_warning("the connection to NATS is lost; races on this machine go on");
}

static void on_back(natsConnection *connection, void *context)
{
    (void)connection, (void)context;
    log_info("the connection to NATS is back");
}

static void on_error(natsConnection *connection, natsSubscription *subscription, natsStatus status,
                     void *context)
{
    (void)connection, (void)subscription, (void)context;
    log_warning("NATS: %s", natsStatus_GetText(status));
}

static void set_habits(natsOptions *options, const char *name)
{
    natsOptions_SetName(options, name);
    natsOptions_SetTimeout(options, CONNECT_WITHIN_MS);
    natsOptions_SetPingInterval(options, PING_EVERY_MS);
    natsOptions_SetMaxPingsOut(options, PINGS_UNANSWERED_MAX);
    natsOptions_SetWriteDeadline(options, WRITE_WITHIN_MS);
    natsOptions_SetMaxReconnect(options, -1);
    natsOptions_SetReconnectWait(options, RECONNECT_EVERY_MS);
    natsOptions_SetReconnectJitter(options, RECONNECT_EVERY_MS, RECONNECT_EVERY_MS);
    natsOptions_SetFailRequestsOnDisconnect(options, true);
    natsOptions_SetSendAsap(options, true);
    natsOptions_UseGlobalMessageDelivery(options, true);
    /* Only the addresses that were given have been checked. */
    natsOptions_SetIgnoreDiscoveredServers(options, true);
    natsOptions_SetDisconnectedCB(options, on_lost, NULL);
    natsOptions_SetReconnectedCB(options, on_back, NULL);
    natsOptions_SetErrorHandler(options, on_error, NULL);
}

/* libnats names a fault, but not what to do about it. */
static const char *advice_on(natsStatus status)
{
    switch (status) {
    case NATS_CONNECTION_AUTH_FAILED:
        return "; check --nats-credentials";
    case NATS_SSL_ERROR:
        return "; check --nats-ca, and that NATS's certificate has the name in --nats";
    case NATS_SECURE_CONNECTION_WANTED:
        return "; give NATS a certificate, as in nats.conf";
    case NATS_NO_SERVER:
        return "; check that nats-server is running there, and that its port is open";
    default:
        return "";
    }
}

static void ignore_sudden_ends(void *context, void *data, CRYPTO_EX_DATA *all, int index,
                               long number, void *pointer)
{
    (void)data, (void)all, (void)index, (void)number, (void)pointer;
    SSL_CTX_set_options(context, SSL_OP_IGNORE_UNEXPECTED_EOF);
}

/* libnats reads without its lock. When a connection ends, OpenSSL would have that read write an
 * alert, into the buffer that a publisher may be using. NATS's messages carry their lengths, so
 * none is needed. libnats hides its SSL_CTX, which is therefore reached as it is made. */
static natsStatus use_tls(natsOptions *options, bool is_required, const char *ca_path)
{
    int hook = SSL_CTX_get_ex_new_index(0, NULL, ignore_sudden_ends, NULL, NULL);
    natsStatus status = is_required ? natsOptions_SetSecure(options, true) : NATS_OK;
    if (status == NATS_OK && ca_path)
        status = natsOptions_LoadCATrustedCertificates(options, ca_path);
    CRYPTO_free_ex_index(CRYPTO_EX_INDEX_SSL_CTX, hook);
    return status;
}

static bool connect_to(Broker *broker, const BrokerAddress *address, BrokerServers *servers,
                       const char *name, Error *err)
{
    natsOptions *options = NULL;
    natsStatus status = natsOptions_Create(&options);
    if (status == NATS_OK) {
        set_habits(options, name);
        status = natsOptions_SetServers(options, servers->urls, servers->count);
    }
    if (status == NATS_OK && servers->user)
        status = natsOptions_SetUserInfo(options, servers->user, servers->password);
    if (status == NATS_OK)
        status = use_tls(options, servers->is_secure, address->ca_path);
    if (status == NATS_OK)
        status = natsConnection_Connect(&broker->connection, options);
    natsOptions_Destroy(options);
    if (status == NATS_OK)
        return true;
    /* It begins with a place in libnats's source. */
    const char *why = nats_GetLastError(NULL), *colon = why ? strstr(why, "): ") : NULL;
    return error_set(err, ERR_IO, "cannot connect to NATS at %s: %s%s", address->urls,
                     colon ? colon + strlen("): ") : natsStatus_GetText(status), advice_on(status));
}

/* At exit libnats 3.4 frees a list of OpenSSL's, which is harmless only once OpenSSL has cleaned
 * up. Exit handlers run last first. */
void broker_prepare_process(void)
{
    nats_Open(-1);
}

Broker *broker_open(const BrokerAddress *address, const char *name, Error *err)
{
    Broker *broker = memory_zeroed(1, sizeof *broker);
    broker->self = random_fresh_seed();
    pthread_mutex_init(&broker->lock, NULL);
    Arena arena = {0};
    BrokerServers servers;
    bool ok = broker_address_read(address, &arena, &servers, err) &&
              connect_to(broker, address, &servers, name, err);
    arena_free(&arena);
    if (ok)
        return broker;
    broker_close(broker);
    return NULL;
}

void broker_close(Broker *broker)
{
    if (!broker)
        return;
    natsConnection_Destroy(broker->connection);
    /* libnats loses the messages that its thread drops once the library is closing. */
    for (int64_t until_ms = clock_monotonic_ms() + CLOSE_WITHIN_MS;
         broker->subscription_count > 0 && clock_monotonic_ms() < until_ms;)
        clock_sleep_ms(1);
    /* Until its threads have ended, one may still call on_message. */
    nats_CloseAndWait(CLOSE_WITHIN_MS);
    pthread_mutex_destroy(&broker->lock);
    free(broker);
}

MachineId broker_self(const Broker *broker)
{
    return broker->self;
}

bool broker_is_up(const Broker *broker)
{
    return natsConnection_Status(broker->connection) == NATS_CONN_STATUS_CONNECTED;
}

natsConnection *broker_connection(const Broker *broker)
{
    return broker->connection;
}

/* ---- Messages ---- */

Subject broker_subject(const char *format, ...)
{
    Subject subject = {"paceline."};
    size_t length = strlen(subject.text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(subject.text + length, sizeof subject.text - length, format, arguments);
    va_end(arguments);
    return subject;
}

/* Each piece is the sender, its offset, the whole's size, and its bytes. */
void broker_publish(Broker *broker, Subject subject, const Buffer *message)
{
    Buffer piece = {0};
    size_t offset = 0;
    do {
        size_t left = message->size - offset,
               size = left < BROKER_PIECE_BYTES ? left : BROKER_PIECE_BYTES;
        piece.size = 0;
        write_u64(&piece, broker->self);
        write_varint(&piece, offset);
        write_varint(&piece, message->size);
        if (size > 0)
            buffer_append(&piece, message->data + offset, size);
        if (!broker_is_up(broker) || natsConnection_Publish(broker->connection, subject.text,
                                                            piece.data, (int)piece.size) != NATS_OK)
            break;
        offset += size;
    } while (offset < message->size);
    buffer_free(&piece);
}

static Partial *partial_from(BrokerListener *listener, MachineId sender)
{
    for (size_t i = 0; i < listener->partial_count; i++)
        if (listener->partials[i].sender == sender)
            return &listener->partials[i];
    listener->partials = memory_reserve(listener->partials, &listener->partial_capacity,
                                        listener->partial_count + 1, sizeof(Partial));
    listener->partials[listener->partial_count] = (Partial){sender};
    return &listener->partials[listener->partial_count++];
}

static void hand_over(const BrokerListener *listener, MachineId sender, const void *bytes,
                      size_t size)
{
    Coder message = coder_reading(bytes, size);
    listener->handler(listener->context, sender, &message);
}

static void take_piece(BrokerListener *listener, Reader *in)
{
    MachineId sender = read_u64(in);
    uint64_t offset = read_varint(in), whole_size = read_varint(in);
    size_t size = reader_remaining(in);
    const uint8_t *bytes = read_bytes(in, size);
    if (in->failed)
        return;
    if (size == whole_size) {
        hand_over(listener, sender, bytes, size);
        return;
    }
    Partial *partial = partial_from(listener, sender);
    if (offset == 0)
        partial->bytes.size = 0;
    bool follows = offset == partial->bytes.size;
    if (follows)
        buffer_append(&partial->bytes, bytes, size);
    if (follows && partial->bytes.size < whole_size)
        return;
    if (follows)
        hand_over(listener, sender, partial->bytes.data, partial->bytes.size);
    buffer_free(&partial->bytes);
    *partial = listener->partials[--listener->partial_count];
}

static void on_message(natsConnection *connection, natsSubscription *subscription, natsMsg *message,
                       void *context)
{
    (void)connection;
    Broker *broker = context;
    Reader in = reader_over(natsMsg_GetData(message), natsMsg_GetDataLength(message));
    pthread_mutex_lock(&broker->lock);
    for (BrokerListener *listener = broker->listeners; listener; listener = listener->next)
        if (listener->subscription == subscription)
            take_piece(listener, &in);
    pthread_mutex_unlock(&broker->lock);
    natsMsg_Destroy(message);
}

static void on_unsubscribed(void *broker)
{
    ((Broker *)broker)->subscription_count--;
}

BrokerListener *broker_listen(Broker *broker, Subject subject, BrokerHandler *handler,
                              void *context)
{
    BrokerListener *listener = memory_zeroed(1, sizeof *listener);
    pthread_mutex_lock(&broker->lock);
    *listener = (BrokerListener){broker->listeners, broker, .handler = handler, .context = context};
    broker->listeners = listener;
    natsStatus status = natsConnection_Subscribe(&listener->subscription, broker->connection,
                                                 subject.text, on_message, broker);
    pthread_mutex_unlock(&broker->lock);
    if (status != NATS_OK) {
        log_warning("cannot listen to %s: %s", subject.text, natsStatus_GetText(status));
        return listener;
    }
    natsSubscription_SetPendingLimits(listener->subscription, -1, WAITING_MAX_BYTES);
    broker->subscription_count += natsSubscription_SetOnCompleteCB(
                                      listener->subscription, on_unsubscribed, broker) == NATS_OK;
    return listener;
}

void broker_unlisten(BrokerListener *listener)
{
    if (!listener)
        return;
    Broker *broker = listener->broker;
    pthread_mutex_lock(&broker->lock);
    BrokerListener **link = &broker->listeners;
    while (*link != listener)
        link = &(*link)->next;
    *link = listener->next;
    pthread_mutex_unlock(&broker->lock);
    natsSubscription_Destroy(listener->subscription);
    for (size_t i = 0; i < listener->partial_count; i++)
        buffer_free(&listener->partials[i].bytes);
    free(listener->partials);
    free(listener);
}

void broker_ring(void *chore, MachineId sender, Coder *message)
{
    (void)sender, (void)message;
    chore_ring(chore);
}
