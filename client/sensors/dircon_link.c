/* One Direct Connect connection: discovery, subscriptions, then packets in and commands out.
 * It reads as a sequence because it has a thread to itself. One request is open at a time. */
#include "client/sensors/dircon_link.h"

#include "client/sensors/dial.h"
#include "client/sensors/dircon.h"
#include "common/base/clock.h"

#include <errno.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

enum { DISCOVERY_TIMEOUT_MS = 3000, WRITE_TIMEOUT_MS = 2000 };

typedef struct {
    Device *device;
    Error *cause;
    int socket;
    Buffer received; /* holds less than one frame between reads */

    uint8_t request_type, sequence; /* of the latest request */
    bool awaiting, granted;
    bool has_service, has_bike_data, has_control_point, has_status;
} Connection;

static void take_frame(Connection *connection, const DirconFrame *frame)
{
    if (frame->type == DIRCON_NOTIFICATION) {
        device_take_packet(connection->device, frame->uuid, frame->value, frame->value_size);
        return;
    }
    if (!connection->awaiting || frame->type != connection->request_type ||
        frame->sequence != connection->sequence)
        return;
    connection->awaiting = false;
    connection->granted = frame->code == 0;
    if (frame->type == DIRCON_LIST_SERVICES) {
        connection->has_service = dircon_lists(frame, FTMS_SERVICE);
    } else if (frame->type == DIRCON_LIST_CHARACTERISTICS) {
        connection->has_bike_data = dircon_lists(frame, FTMS_BIKE_DATA);
        connection->has_control_point = dircon_lists(frame, FTMS_CONTROL_POINT);
        connection->has_status = dircon_lists(frame, FTMS_MACHINE_STATUS);
    } else if (frame->type == DIRCON_WRITE && !connection->granted) {
        device_write_failed(connection->device);
    }
}

/* Waits briefly and handles what arrives. Like all below, false ends the connection. */
static bool receive(Connection *connection)
{
    if (device_is_finished(connection->device))
        return false;
    if (poll(&(struct pollfd){.fd = connection->socket, .events = POLLIN}, 1, TRANSPORT_POLL_MS) <
        1)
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
static bool exchange(Connection *connection, DirconFrame request, int timeout_ms)
{
    request.sequence = ++connection->sequence;
    connection->request_type = request.type;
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

    int64_t deadline_ms = clock_monotonic_ms() + timeout_ms;
    while (connection->awaiting && clock_monotonic_ms() < deadline_ms)
        if (!receive(connection))
            return false;
    return true;
}

/* For a step of discovery that the ride cannot do without. */
static bool require(Connection *connection, DirconFrame request)
{
    if (!exchange(connection, request, DISCOVERY_TIMEOUT_MS))
        return false;
    if (connection->awaiting)
        return error_set(connection->cause, ERR_IO,
                         "it accepts the connection but does not answer (close other apps)");
    return connection->granted ||
           error_set(connection->cause, ERR_DENIED, "it refuses to share its data");
}

static DirconFrame subscription(uint16_t uuid)
{
    static const uint8_t on = 1;
    return (DirconFrame){.type = DIRCON_SUBSCRIBE, .uuid = uuid, .value = &on, .value_size = 1};
}

static bool discover(Connection *connection)
{
    if (!require(connection, (DirconFrame){.type = DIRCON_LIST_SERVICES}))
        return false;
    if (connection->has_service &&
        !require(connection,
                 (DirconFrame){.type = DIRCON_LIST_CHARACTERISTICS, .uuid = FTMS_SERVICE}))
        return false;
    if (!connection->has_bike_data)
        return error_set(connection->cause, ERR_UNSUPPORTED,
                         "it offers no FTMS bike data (newer firmware may add it)");
    if (!require(connection, subscription(FTMS_BIKE_DATA)))
        return false;

    /* Watts are worth having without these two, and commands are tried even if they fail. */
    if (connection->has_status &&
        !exchange(connection, subscription(FTMS_MACHINE_STATUS), DISCOVERY_TIMEOUT_MS))
        return false;
    return !connection->has_control_point ||
           exchange(connection, subscription(FTMS_CONTROL_POINT), DISCOVERY_TIMEOUT_MS);
}

static bool serve(Connection *connection)
{
    if (device_is_stalled(connection->device))
        return error_set(connection->cause, ERR_IO, "it sends no data (pedal to wake it)");
    FtmsCommand command;
    if (!device_next_command(connection->device, &command))
        return receive(connection);
    DirconFrame request = {.type = DIRCON_WRITE,
                           .uuid = FTMS_CONTROL_POINT,
                           .value = command.bytes,
                           .value_size = command.size};
    return exchange(connection, request, WRITE_TIMEOUT_MS);
}

void dircon_link_run(Device *device, const Source *source, Error *cause)
{
    Connection connection = {.device = device, .cause = cause};
    connection.socket = dial_tcp(device, source->host, source->port, cause);
    if (connection.socket < 0)
        return;
    if (discover(&connection)) {
        device_connected(device, connection.has_control_point);
        while (serve(&connection))
            continue;
    }
    close(connection.socket);
    buffer_free(&connection.received);
}
