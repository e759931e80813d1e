/* The least that a server can spend on the same traffic: one epoll loop that reads what comes, and
 * 20 times a second gives each client a ready-made message with SSL_write, or in plain text.
 *
 *     floor MESSAGE_BYTES [KEY_AND_CERTIFICATE.pem] */
#include "common/base/memory.h"
#include "server/net/listener.h"

#include <openssl/ssl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <sys/timerfd.h>
#include <unistd.h>

enum { CLIENTS_MAX = 5000, PERIOD_NS = 50000000, FRAME_HEADER_BYTES = 4, MESSAGE_MAX_BYTES = 4096 };

typedef struct {
    SSL *tls; /* NULL for plain text */
    bool is_upgraded;
} Client;

static void watch(int poller, int descriptor)
{
    epoll_ctl(poller, EPOLL_CTL_ADD, descriptor,
              &(struct epoll_event){EPOLLIN, {.fd = descriptor}});
}

static SSL *begin_tls(SSL_CTX *context, int descriptor)
{
    SSL *tls = SSL_new(context);
    SSL_set_fd(tls, descriptor);
    SSL_set_accept_state(tls);
    return tls;
}

static bool give(const Client *client, int descriptor, const void *bytes, int size)
{
    return client->tls ? SSL_write(client->tls, bytes, size) > 0
                       : send(descriptor, bytes, size, 0) > 0;
}

static void take_input(Client *client, int descriptor)
{
    static const char upgrade[] = "HTTP/1.1 101 Switching Protocols\r\n\r\n";
    uint8_t bytes[MESSAGE_MAX_BYTES];
    int size = client->tls ? SSL_read(client->tls, bytes, sizeof bytes)
                           : (int)recv(descriptor, bytes, sizeof bytes, 0);
    if (size > 0 && !client->is_upgraded) {
        client->is_upgraded = give(client, descriptor, upgrade, sizeof upgrade - 1);
    } else if (size <= 0 &&
               (!client->tls || SSL_get_error(client->tls, size) != SSL_ERROR_WANT_READ)) {
        SSL_free(client->tls);
        close(descriptor);
        *client = (Client){0};
    }
}

int main(int count, char **arguments)
{
    static Client clients[CLIENTS_MAX]; /* by descriptor */
    SSL_CTX *tls = count == 3 ? SSL_CTX_new(TLS_server_method()) : NULL;
    Listener listener;
    int size = count >= 2 ? (int)strtol(arguments[1], NULL, 10) : 0, highest = 0;
    if (size < 1 || size > MESSAGE_MAX_BYTES || !listener_open(&listener, "127.0.0.1:0", NULL) ||
        (tls && (SSL_CTX_use_certificate_chain_file(tls, arguments[2]) != 1 ||
                 SSL_CTX_use_PrivateKey_file(tls, arguments[2], SSL_FILETYPE_PEM) != 1)))
        return EXIT_FAILURE;
    uint8_t frame[FRAME_HEADER_BYTES + MESSAGE_MAX_BYTES] = {0x82, 126, size >> 8, size & 0xFF};
    int poller = epoll_create1(0), timer = timerfd_create(CLOCK_MONOTONIC, 0);
    timerfd_settime(timer, 0, &(struct itimerspec){{0, PERIOD_NS}, {0, PERIOD_NS}}, NULL);
    watch(poller, listener.descriptor);
    watch(poller, timer);
    signal(SIGPIPE, SIG_IGN);
    printf("%d\n", listener.address.port);
    fflush(stdout);
    for (;;) {
        struct epoll_event events[256];
        for (int i = epoll_wait(poller, events, COUNT_OF(events), -1) - 1; i >= 0; i--) {
            int descriptor = events[i].data.fd;
            if (descriptor == timer) {
                bool is_due = read(timer, &(uint64_t){0}, sizeof(uint64_t)) > 0;
                for (Client *client = clients; is_due && client <= clients + highest; client++)
                    if (client->is_upgraded)
                        give(client, (int)(client - clients), frame, FRAME_HEADER_BYTES + size);
            } else if (descriptor != listener.descriptor) {
                take_input(&clients[descriptor], descriptor);
            } else if ((descriptor = listener_accept(descriptor)) >= 0 &&
                       descriptor < CLIENTS_MAX) {
                clients[descriptor].tls = tls ? begin_tls(tls, descriptor) : NULL;
                highest = descriptor > highest ? descriptor : highest;
                watch(poller, descriptor);
            }
        }
    }
}
