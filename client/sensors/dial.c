/* Name look-up and connect. getaddrinfo cannot be interrupted, and takes many seconds over a
 * `.local` name whose trainer is off, so it runs on a thread that can be abandoned. */
#include "client/sensors/dial.h"

#include "client/sensors/avahi.h"
#include "client/sensors/source.h"
#include "common/base/clock.h"
#include "common/base/memory.h"
#include "common/base/text.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { CONNECT_TIMEOUT_MS = 3000, ADDRESSES_MAX = 4 };

typedef struct {
    struct sockaddr_storage items[ADDRESSES_MAX];
    socklen_t sizes[ADDRESSES_MAX];
    int count;
} Addresses;

/* Belongs to the look-up's thread, which sends Addresses as one message to `answer`. */
typedef struct {
    char host[SOURCE_PLACE_SIZE], port[8];
    int answer;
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

static bool await(Halt halt, int descriptor, short events, int64_t deadline_ms)
{
    while (!halt_is_due(halt) && clock_monotonic_ms() < deadline_ms)
        if (poll(&(struct pollfd){.fd = descriptor, .events = events}, 1, WORKER_POLL_MS) > 0)
            return true;
    return false;
}

static void *look_up(void *argument)
{
    Lookup *lookup = argument;
    Addresses addresses = {0};
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV}, *found;
    if (getaddrinfo(lookup->host, lookup->port, &hints, &found) == 0) {
        for (struct addrinfo *at = found; at && addresses.count < ADDRESSES_MAX; at = at->ai_next) {
            memcpy(&addresses.items[addresses.count], at->ai_addr, at->ai_addrlen);
            addresses.sizes[addresses.count++] = at->ai_addrlen;
        }
        freeaddrinfo(found);
    }
    int answer = lookup->answer;
    free(lookup);
    send(answer, &addresses, sizeof addresses, MSG_NOSIGNAL);
    close(answer);
    return NULL;
}

static bool resolve(Halt halt, const char *host, int port, Addresses *out, Error *cause)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return dial_explain(errno, cause);
    Lookup *lookup = memory_zeroed(1, sizeof *lookup);
    text_copy(lookup->host, sizeof lookup->host, host);
    text_format(lookup->port, sizeof lookup->port, "%d", port);
    lookup->answer = ends[1];

    pthread_t thread;
    int failure = pthread_create(&thread, NULL, look_up, lookup);
    if (failure) {
        free(lookup);
        close(ends[0]);
        close(ends[1]);
        return dial_explain(failure, cause);
    }
    /* No deadline: the resolver has its own, and giving up sooner would pile up threads. */
    bool answered = await(halt, ends[0], POLLIN, INT64_MAX) &&
                    recv(ends[0], out, sizeof *out, 0) == sizeof *out;
    close(ends[0]);
    if (answered)
        pthread_join(thread, NULL);
    else
        pthread_detach(thread);
    return (answered && out->count > 0) ||
           error_set(cause, ERR_NOT_FOUND, "its name is not known on this network");
}

static int connect_to(Halt halt, const struct sockaddr_storage *address, socklen_t size,
                      Error *cause)
{
    int descriptor = socket(address->ss_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (descriptor < 0) {
        dial_explain(errno, cause);
        return -1;
    }
    int failure = connect(descriptor, (const struct sockaddr *)address, size) == 0 ? 0 : errno;
    if (failure == EINPROGRESS) {
        failure = ETIMEDOUT;
        if (await(halt, descriptor, POLLOUT, clock_monotonic_ms() + CONNECT_TIMEOUT_MS))
            getsockopt(descriptor, SOL_SOCKET, SO_ERROR, &failure, &(socklen_t){sizeof failure});
    }
    if (failure) {
        dial_explain(failure, cause);
        close(descriptor);
        return -1;
    }
    int on = 1;
    setsockopt(descriptor, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    setsockopt(descriptor, SOL_SOCKET, SO_KEEPALIVE, &on, sizeof on);
    return descriptor;
}

int dial_tcp(Halt halt, const char *host, int port, Error *cause)
{
    char numeric[SOURCE_PLACE_SIZE];
    if (!avahi_resolve(halt, host, numeric, cause))
        return -1;
    Addresses addresses = {0};
    if (!resolve(halt, numeric, port, &addresses, cause))
        return -1;
    int descriptor = -1;
    for (int i = 0; i < addresses.count && descriptor < 0; i++)
        descriptor = connect_to(halt, &addresses.items[i], addresses.sizes[i], cause);
    return descriptor;
}
