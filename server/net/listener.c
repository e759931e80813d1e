#include "server/net/listener.h"

#include "common/base/endpoint.h"
#include "common/base/file.h"
#include "common/base/text.h"

#include <arpa/inet.h>
#include <errno.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <string.h>
#include <unistd.h>

/* Otherwise the kernel would hold minutes of snapshots for a slow reader. */
enum { UNSENT_MAX_BYTES = 4096 };

typedef union {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
} SocketAddress;

static void set_option(int descriptor, int level, int name, int value)
{
    setsockopt(descriptor, level, name, &value, sizeof value);
}

static int listen_on(const struct addrinfo *candidate)
{
    int descriptor = socket(candidate->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (descriptor < 0)
        return -1;
    set_option(descriptor, SOL_SOCKET, SO_REUSEADDR, 1);
    if (bind(descriptor, candidate->ai_addr, candidate->ai_addrlen) == 0 &&
        listen(descriptor, SOMAXCONN) == 0)
        return descriptor;
    int cause = errno;
    close(descriptor);
    errno = cause;
    return -1;
}

static void name_an_outside_address(char host[HOST_SIZE])
{
    struct ifaddrs *interfaces;
    text_copy(host, HOST_SIZE, "127.0.0.1");
    if (getifaddrs(&interfaces) != 0)
        return;
    for (const struct ifaddrs *one = interfaces; one; one = one->ifa_next)
        if (one->ifa_addr && one->ifa_addr->sa_family == AF_INET &&
            (one->ifa_flags & (IFF_RUNNING | IFF_LOOPBACK)) == IFF_RUNNING) {
            getnameinfo(one->ifa_addr, sizeof(struct sockaddr_in), host, HOST_SIZE, NULL, 0,
                        NI_NUMERICHOST);
            break;
        }
    freeifaddrs(interfaces);
}

static void describe(Listener *listener)
{
    SocketAddress bound = {0};
    getsockname(listener->descriptor, &bound.any, &(socklen_t){sizeof bound});
    bool v4 = bound.any.sa_family == AF_INET;
    listener->address.port = ntohs(v4 ? bound.v4.sin_port : bound.v6.sin6_port);
    listener->loopback = v4 ? ntohl(bound.v4.sin_addr.s_addr) >> 24 == IN_LOOPBACKNET
                            : IN6_IS_ADDR_LOOPBACK(&bound.v6.sin6_addr);
    listener->wildcard =
        v4 ? bound.v4.sin_addr.s_addr == INADDR_ANY : IN6_IS_ADDR_UNSPECIFIED(&bound.v6.sin6_addr);
    text_copy(listener->bound_host, HOST_SIZE, listener->address.host);
    if (listener->wildcard)
        name_an_outside_address(listener->address.host);
}

bool listener_open(Listener *listener, const char *host_and_port, Error *err)
{
    *listener = (Listener){.descriptor = -1, .address.port = DEFAULT_PORT};
    ServerAddress *address = &listener->address;
    if (!endpoint_parse(host_and_port, address->host, sizeof address->host, &address->port, err))
        return false;
    char port[8];
    struct addrinfo *candidates;
    int status = getaddrinfo(address->host, text_format(port, sizeof port, "%d", address->port),
                             &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &candidates);
    if (status != 0)
        return error_set(err, ERR_NOT_FOUND, "cannot listen on %s: %s", host_and_port,
                         gai_strerror(status));
    for (const struct addrinfo *one = candidates; one && listener->descriptor < 0;
         one = one->ai_next) {
        listener->descriptor = listen_on(one);
        if (listener->descriptor < 0 && errno == EADDRINUSE) {
            error_set(err, ERR_BUSY, "cannot listen on %s: port %d is already in use",
                      host_and_port, address->port);
            break;
        }
        if (listener->descriptor < 0 && errno == EACCES && address->port < IPPORT_RESERVED)
            error_set(err, ERR_DENIED, "cannot listen on %s without CAP_NET_BIND_SERVICE",
                      host_and_port);
        else if (listener->descriptor < 0)
            file_error(err, "listen on", host_and_port);
    }
    freeaddrinfo(candidates);
    if (listener->descriptor >= 0)
        describe(listener);
    return listener->descriptor >= 0;
}

int listener_accept(int descriptor)
{
    int connection = accept4(descriptor, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
    if (connection >= 0) {
        set_option(connection, IPPROTO_TCP, TCP_NODELAY, 1);
        set_option(connection, IPPROTO_TCP, TCP_NOTSENT_LOWAT, UNSENT_MAX_BYTES);
    }
    return connection;
}

void listener_peer_address(int connection, char *out, size_t size)
{
    SocketAddress peer = {0};
    socklen_t length = sizeof peer;
    if (getpeername(connection, &peer.any, &length) != 0 ||
        getnameinfo(&peer.any, length, out, size, NULL, 0, NI_NUMERICHOST) != 0)
        text_copy(out, size, "unknown");
    if (text_starts_with(out, "::ffff:"))
        text_copy(out, size, out + strlen("::ffff:"));
}
