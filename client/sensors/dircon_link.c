/* One Direct Connect connection: discovery, and then GATT's requests as frames. It reads as a
 * sequence because it has a thread to itself. One request is open at a time. */
#include "client/sensors/avahi.h"
#include "client/sensors/dial.h"
#include "client/sensors/dircon.h"
#include "client/sensors/gatt.h"
#include "common/base/clock.h"

#include <errno.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

enum { SERVICES_MAX = 16 };

typedef struct {
    Attempt *attempt;
    Error *cause;
    int socket;
    Buffer received; /* holds less than one frame between reads */

    DirconFrame request; /* the latest */
    bool awaiting, granted;
    Uuid services[SERVICES_MAX]; /* those that we know */
    int service_count;
    Channels channels;
} Connection;

static void take_list(Connection *connection, const DirconFrame *list)
{
    Uuid uuid;
    for (size_t i = 0; dircon_list_entry(list, i, &uuid); i++) {
        if (list->type == DIRCON_LIST_CHARACTERISTICS && channel_of_uuid(uuid) != CHANNEL_NONE)
            connection->channels |= CHANNEL_BIT(channel_of_uuid(uuid));
        if (list->type == DIRCON_LIST_SERVICES && channels_of_service(uuid) &&
            connection->service_count < SERVICES_MAX)
            connection->services[connection->service_count++] = uuid;
    }
}

static void take_frame(Connection *connection, const DirconFrame *frame)
{
    bool answers = connection->awaiting && frame->type == connection->request.type &&
                   frame->sequence == connection->request.sequence;
    if (answers) {
        connection->awaiting = false;
        connection->granted = frame->code == 0;
    }
    bool grants = answers && connection->granted;
    if (frame->type == DIRCON_NOTIFICATION || (grants && frame->type == DIRCON_READ))
        device_take_packet(connection->attempt->device, channel_of_uuid(frame->uuid), frame->value,
                           frame->value_size);
    else if (grants && frame->type <= DIRCON_LIST_CHARACTERISTICS)
        take_list(connection, frame);
}

/* Waits briefly and handles what arrives. Like all below, false ends the connection. */
static bool receive(Connection *connection)
{
    if (halt_is_due(connection->attempt->halt))
        return false;
    if (poll(&(struct pollfd){.fd = connection->socket, .events = POLLIN}, 1, WORKER_POLL_MS) < 1)
        return true;
    uint8_t bytes[DIRCON_PAYLOAD_MAX];
    ssize_t size = recv(connection->socket, bytes, sizeof bytes, 0);
    if (size < 0 && errno == EAGAIN)
        return true;
    if (size <= 0)
        return dial_explain(size == 0 ? ECONNRESET : errno, connection->cause);
    buffer_append(&connection->received, bytes, size);

    Reader stream = reader_over(connection->received.data, connection->received.size);
    DirconFrame frame;
    DirconParse parse;
    while ((parse = dircon_parse(&stream, &frame)) == DIRCON_COMPLETE)
        take_frame(connection, &frame);
    buffer_drop_front(&connection->received, stream.position);
    return parse != DIRCON_BROKEN ||
           error_set(connection->cause, ERR_MALFORMED, "what it sends is not Direct Connect");
}

/* Sends a request and waits for its reply. If none comes in time, `awaiting` stays set. */
static bool exchange(Connection *connection, DirconFrame request)
{
    request.sequence = connection->request.sequence + 1;
    connection->request = request;
    connection->awaiting = true;
    connection->granted = false;

    Buffer bytes = {0};
    dircon_encode(&request, &bytes);
    ssize_t sent = send(connection->socket, bytes.data, bytes.size, MSG_NOSIGNAL);
    /* Requests are tiny and few, so a full socket means that the trainer stopped long ago. */
    int failure = sent == (ssize_t)bytes.size ? 0 : sent < 0 && errno != EAGAIN ? errno : ETIMEDOUT;
    buffer_free(&bytes);
    if (failure)
        return dial_explain(failure, connection->cause);

    int64_t deadline_ms = clock_monotonic_ms() + GATT_TIMEOUT_MS;
    while (connection->awaiting && clock_monotonic_ms() < deadline_ms)
        if (!receive(connection))
            return false;
    return true;
}

/* For a step of discovery that the ride cannot do without. */
static bool require(Connection *connection, DirconFrame request)
{
    if (!exchange(connection, request))
        return false;
    if (connection->awaiting)
        return error_set(connection->cause, ERR_IO,
                         "it accepts the connection but does not answer (close other apps)");
    return connection->granted ||
           error_set(connection->cause, ERR_DENIED, "it refuses to share its data");
}

static bool discover(Connection *connection)
{
    if (!require(connection, (DirconFrame){.type = DIRCON_LIST_SERVICES}))
        return false;
    for (int i = 0; i < connection->service_count; i++)
        if (!exchange(connection, (DirconFrame){.type = DIRCON_LIST_CHARACTERISTICS,
                                                .uuid = connection->services[i]}))
            return false;
    return true;
}

static GattOutcome ask(Connection *connection, DirconType type, Channel channel,
                       const uint8_t *value, size_t size)
{
    DirconFrame request = {.type = type,
                           .uuid = uuid_parse(channel_info(channel)->uuid),
                           .value = value,
                           .value_size = size};
    if (!exchange(connection, request))
        return GATT_LOST;
    return connection->granted ? GATT_DONE : GATT_REFUSED;
}

static GattOutcome subscribe(void *connection, Channel channel)
{
    static const uint8_t on = 1;
    return ask(connection, DIRCON_SUBSCRIBE, channel, &on, 1);
}

static GattOutcome read_value(void *connection, Channel channel)
{
    return ask(connection, DIRCON_READ, channel, NULL, 0);
}

static GattOutcome write_value(void *connection, const DeviceWrite *write)
{
    return ask(connection, DIRCON_WRITE, write->channel, write->bytes, write->size);
}

static GattOutcome listen_briefly(void *connection)
{
    return receive(connection) ? GATT_DONE : GATT_LOST;
}

/* Tomorrow an IP address may be another trainer's, so a paired one is called by its name from the
 * first time that it tells it. A source without roles is being paired, and is taken as it is. */
static int dial(Attempt *attempt)
{
    char source[SENSORS_SOURCE_SIZE], host[NOTE_SIZE];
    const Source *trainer = &attempt->source;
    source_format(source, trainer);
    if (attempt->notes.keep && attempt->is_paired &&
        attempt->notes.recall(attempt->notes.owner, NOTE_HOST, source, host))
        return dial_tcp(attempt->halt, host, trainer->port, &attempt->cause);
    int descriptor = dial_tcp(attempt->halt, trainer->place, trainer->port, &attempt->cause);
    if (descriptor >= 0 && attempt->notes.keep && !attempt->has_sought_host &&
        (attempt->is_paired || !trainer->roles)) {
        attempt->has_sought_host = true; /* reconnecting must be quick */
        attempt->notes.keep(attempt->notes.owner, NOTE_HOST, source,
                            avahi_find_host(attempt->halt, trainer, host) ? host : NULL);
    }
    return descriptor;
}

void dircon_link_run(Attempt *attempt)
{
    static const GattCarrier carrier = {subscribe, read_value, write_value, listen_briefly};
    Connection connection = {.attempt = attempt, .cause = &attempt->cause};
    connection.socket = dial(attempt);
    if (connection.socket < 0)
        return;
    if (discover(&connection))
        gatt_serve(attempt, connection.channels, &carrier, &connection);
    close(connection.socket);
    buffer_free(&connection.received);
}
