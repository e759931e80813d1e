/* Avahi resolves a `.local` name where it runs, and the system all else. getaddrinfo cannot be
 * interrupted, and takes many seconds over a trainer that is off, so its job may be abandoned. */
#include "client/platform/native/dial.h"

#include "client/platform/native/avahi.h"
#include "client/platform/native/waiting.h"
#include "common/base/memory.h"
#include "common/base/text.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#define LOCAL ".local"

enum { CONNECT_TIMEOUT_MS = 3000, ADDRESSES_MAX = 4 };

typedef struct Lookup {
    char host[SOURCE_PLACE_SIZE], port[8];
    struct sockaddr_storage addresses[ADDRESSES_MAX];
    socklen_t sizes[ADDRESSES_MAX];
    int count;
} Lookup;

bool dial_explain(int error_number, Error *cause)
{
    switch (error_number) {
    case ECONNREFUSED:
        return error_set(cause, ERR_IO,
                         "it refuses the connection (check the port, and close other apps)");
    case ETIMEDOUT:
    case EHOSTUNREACH:
    case ENETUNREACH:
        return error_set(cause, ERR_IO, "it does not answer (check its power and the network)");
    case ECONNRESET:
    case EPIPE:
        return error_set(cause, ERR_IO, "it closed the connection");
    default:
        return error_set(cause, ERR_IO, "%s", strerror(error_number));
    }
}

static void look_up(void *context)
{
    Lookup *lookup = context;
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV}, *found;
    if (getaddrinfo(lookup->host, lookup->port, &hints, &found) != 0)
        return;
    for (struct addrinfo *at = found; at && lookup->count < ADDRESSES_MAX; at = at->ai_next) {
        memcpy(&lookup->addresses[lookup->count], at->ai_addr, at->ai_addrlen);
        lookup->sizes[lookup->count++] = at->ai_addrlen;
    }
    freeaddrinfo(found);
}

static bool begin_lookup(Dial *dial, const char *host, int port)
{
    Lookup *lookup = dial->lookup = memory_zeroed(1, sizeof *lookup);
    text_copy(lookup->host, sizeof lookup->host, host);
    text_format(lookup->port, sizeof lookup->port, "%d", port);
    dial->job = loop_start_job(look_up, lookup);
    dial->stage = DIAL_LOOKING_UP;
    return true;
}

/* `failure` is the last address's errno. */
static bool connect_to_next(Dial *dial, int failure, int64_t now_ms, Error *cause)
{
    const Lookup *lookup = dial->lookup;
    if (dial->stage == DIAL_CONNECTING)
        close(dial->socket);
    dial->stage = DIAL_LOOKING_UP;
    while (dial->tried < lookup->count) {
        const struct sockaddr *address = (const struct sockaddr *)&lookup->addresses[dial->tried];
        socklen_t size = lookup->sizes[dial->tried++];
        dial->socket = socket(address->sa_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
        if (dial->socket >= 0 &&
            (connect(dial->socket, address, size) == 0 || errno == EINPROGRESS)) {
            loop_watch(dial->socket);
            dial->deadline_ms = now_ms + CONNECT_TIMEOUT_MS;
            dial->stage = DIAL_CONNECTING;
            return true;
        }
        failure = errno;
        if (dial->socket >= 0)
            close(dial->socket);
    }
    return failure ? dial_explain(failure, cause)
                   : error_set(cause, ERR_NOT_FOUND, "its name is not known on this network");
}

static bool await_connection(Dial *dial, int64_t now_ms, Error *cause)
{
    int failure = ETIMEDOUT, on = 1;
    if (poll(&(struct pollfd){.fd = dial->socket, .events = POLLOUT}, 1, 0) > 0)
        getsockopt(dial->socket, SOL_SOCKET, SO_ERROR, &failure, &(socklen_t){sizeof failure});
    else if (now_ms < dial->deadline_ms)
        return true;
    if (failure)
        return connect_to_next(dial, failure, now_ms, cause);
    setsockopt(dial->socket, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    setsockopt(dial->socket, SOL_SOCKET, SO_KEEPALIVE, &on, sizeof on);
    dial->stage = DIAL_CONNECTED;
    return true;
}

static bool is_local(const char *host)
{
    size_t length = strlen(host);
    return length >= sizeof LOCAL && strcasecmp(host + length - strlen(LOCAL), LOCAL) == 0;
}

bool dial_poll(Dial *dial, const Source *device, int64_t now_ms, Error *cause)
{
    if (dial->stage == DIAL_NEW && !is_local(device->place))
        return begin_lookup(dial, device->place, device->port);
    if (dial->stage == DIAL_NEW) {
        avahi_ask_address(&dial->bus, device->place);
        dial->stage = DIAL_ASKING_AVAHI;
    }
    if (dial->stage == DIAL_ASKING_AVAHI && bus_poll(&dial->bus)) {
        const char *address = avahi_take_address(&dial->bus);
        if (!address && !bus_lacks_service(&dial->bus))
            return error_set(cause, ERR_NOT_FOUND,
                             "it is not on this network (check its power and Wi-Fi)");
        begin_lookup(dial, address ? address : device->place, device->port);
        bus_close(&dial->bus);
    }
    if (dial->job && loop_job_is_done(dial->job)) {
        loop_end_job(dial->job);
        dial->job = NULL;
        return connect_to_next(dial, 0, now_ms, cause);
    }
    return dial->stage != DIAL_CONNECTING || await_connection(dial, now_ms, cause);
}

void dial_close(Dial *dial)
{
    if (dial->stage >= DIAL_CONNECTING)
        close(dial->socket);
    if (dial->job)
        loop_abandon_job(dial->job);
    else
        free(dial->lookup);
    bus_close(&dial->bus);
}
