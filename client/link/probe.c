/* Name, port, TLS and the WebSocket upgrade, with what a rider or an organiser can do about each.
 */
#include "client/link/probe.h"

#include "client/link/trust.h"
#include "common/base/text.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <errno.h>
#include <openssl/err.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { PATIENCE_S = 4, PLACES_TRIED_MAX = 3, HEAD_SIZE = 1024 };

void check_conclude(Check *check, CheckState state, const char *advice, const char *format, ...)
{
    char finding[ERROR_MESSAGE_SIZE - 1], clean[sizeof finding];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(finding, sizeof finding, format, arguments);
    va_end(arguments);
    text_copy_clean(clean, sizeof clean, finding);
    clean[0] = (char)toupper((unsigned char)clean[0]);
    check->state = state;
    text_format(check->finding, sizeof check->finding, "%s.", clean);
    text_copy(check->advice, sizeof check->advice, advice);
}

static void classify(Probe *probe, const struct sockaddr *place)
{
    if (place->sa_family == AF_INET6) {
        const struct in6_addr *ip = &((const struct sockaddr_in6 *)(const void *)place)->sin6_addr;
        probe->loopback = IN6_IS_ADDR_LOOPBACK(ip);
        probe->home_network = IN6_IS_ADDR_LINKLOCAL(ip) || (ip->s6_addr[0] & 0xFE) == 0xFC;
        return;
    }
    uint32_t ip = ntohl(((const struct sockaddr_in *)(const void *)place)->sin_addr.s_addr);
    probe->loopback = ip >> 24 == 127;
    /* 10/8, 172.16/12 and 192.168/16 */
    probe->home_network = ip >> 24 == 10 || ip >> 20 == 0xAC1 || ip >> 16 == 0xC0A8;
}

void probe_name(Probe *probe, Check *check)
{
    const char *host = probe->address.host;
    char port[8], number[NI_MAXHOST] = "";
    int fault = getaddrinfo(host, text_format(port, sizeof port, "%d", probe->address.port),
                            &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &probe->places);
    if (fault == EAI_AGAIN) {
        check_conclude(check, CHECK_FAILED, "Check that this computer is online.",
                       "no name server answered when asked for %s", host);
    } else if (fault) {
        check_conclude(check, CHECK_FAILED,
                       "Check its spelling, or ask the organiser for the link.",
                       "there is no computer called %s", host);
    } else {
        classify(probe, probe->places->ai_addr);
        getnameinfo(probe->places->ai_addr, probe->places->ai_addrlen, number, sizeof number, NULL,
                    0, NI_NUMERICHOST);
        check_conclude(check, CHECK_PASSED, "", "the server is at %s, %s", number,
                       probe->loopback       ? "which is this computer"
                       : probe->home_network ? "on a local network"
                                             : "on the internet");
    }
}

/* Gives 0 or an errno. */
static int connect_to(Probe *probe, const struct addrinfo *place)
{
    int descriptor = socket(place->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (descriptor < 0)
        return errno;
    struct timeval patience = {.tv_sec = PATIENCE_S};
    setsockopt(descriptor, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    setsockopt(descriptor, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    if (connect(descriptor, place->ai_addr, place->ai_addrlen) == 0) {
        probe->stream = BIO_new_socket(descriptor, BIO_CLOSE);
        return probe->stream ? 0 : ENOMEM;
    }
    int fault = errno;
    close(descriptor);
    return fault;
}

void probe_port(Probe *probe, Check *check)
{
    int port = probe->address.port, fault = connect_to(probe, probe->places), tried = 1;
    for (const struct addrinfo *place = probe->places->ai_next;
         fault && place && tried++ < PLACES_TRIED_MAX; place = place->ai_next)
        fault = connect_to(probe, place) ? fault : 0;

    const char *elsewhere =
        probe->loopback ? "Start the server. If it runs on another computer, ask the organiser for "
                          "a link with that computer's name."
        : probe->home_network
            ? "This address works only on the server's own network. From anywhere else, ask the "
              "organiser for the public one."
            : "The server may be off, or a firewall is in the way. If it is at somebody's home, "
              "their router must forward this port.";
    if (!fault)
        check_conclude(check, CHECK_PASSED, "", "port %d is open", port);
    else if (fault == ECONNREFUSED)
        check_conclude(check, CHECK_FAILED,
                       probe->loopback ? elsewhere
                                       : "The server is not running, or it uses another port.",
                       "the computer is there, but nothing listens on port %d", port);
    else if (fault == EINPROGRESS || fault == ETIMEDOUT)
        check_conclude(check, CHECK_FAILED, elsewhere, "port %d gave no answer within %d seconds",
                       port, PATIENCE_S);
    else
        check_conclude(check, CHECK_FAILED,
                       fault == ENETUNREACH ? "Check that this computer is online." : elsewhere,
                       "there is no way to the server: %s", strerror(fault));
}

typedef struct {
    const ServerAddress *address;
    Error doubt;
} Verdict;

static int verify(X509_STORE_CTX *chain, void *context)
{
    Verdict *verdict = context;
    return trust_check(chain, verdict->address, &verdict->doubt);
}

static bool shake_hands(Probe *probe, Verdict *verdict)
{
    SSL_CTX *context = SSL_CTX_new(TLS_client_method());
    if (!context)
        return false;
    if (!probe->address.pinned)
        SSL_CTX_set_default_verify_paths(context);
    SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
    SSL_CTX_set_verify(context, SSL_VERIFY_PEER, NULL);
    SSL_CTX_set_cert_verify_callback(context, verify, verdict);
    BIO *tls = BIO_new_ssl(context, true);
    SSL_CTX_free(context);
    if (!tls)
        return false;
    SSL *session = NULL;
    BIO_get_ssl(tls, &session);
    SSL_set_tlsext_host_name(session, probe->address.host);
    SSL_set_options(session, SSL_OP_NO_RENEGOTIATION); /* `verdict` does not last */
    probe->stream = BIO_push(tls, probe->stream);
    return BIO_do_handshake(probe->stream) == 1;
}

void probe_encryption(Probe *probe, Check *check)
{
    Verdict verdict = {.address = &probe->address};
    if (!probe->address.tls && probe->loopback)
        check_conclude(check, CHECK_SKIPPED, "", "none is needed within one computer");
    else if (!probe->address.tls)
        check_conclude(check, CHECK_WARNED, "Use a password that you use nowhere else.",
                       "there is none, so others on the network can read your password");
    else if (shake_hands(probe, &verdict))
        check_conclude(check, CHECK_PASSED, "", "%s",
                       probe->address.pinned ? "the server's key matches the pin"
                                             : "an authority vouches for the server's certificate");
    else if (verdict.doubt.code != ERR_NONE)
        check_conclude(check, CHECK_FAILED,
                       "If the link is current, check this computer's clock, and whether a proxy "
                       "or a Wi-Fi login page is in the way.",
                       "the server is not trusted: %s", verdict.doubt.message);
    else if (BIO_should_retry(probe->stream))
        check_conclude(check, CHECK_FAILED, "Check the port, or try the address with ws://.",
                       "what listens there did not begin TLS within %d seconds", PATIENCE_S);
    else
        check_conclude(check, CHECK_FAILED, "Try the address with ws:// in place of wss://.",
                       "what listens there does not speak TLS");
    ERR_clear_error();
}

/* Gives the HTTP status, or 0 for an answer that has none. */
static int ask_for_upgrade(Probe *probe, bool *silent)
{
    const ServerAddress *address = &probe->address;
    bool ipv6 = strchr(address->host, ':');
    char head[HEAD_SIZE];
    text_format(head, sizeof head,
                "GET / HTTP/1.1\r\nHost: %s%s%s:%d\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
                "Sec-WebSocket-Key: UGFjZWxpbmUgcHJvYmUuLg==\r\nSec-WebSocket-Version: 13\r\n\r\n",
                ipv6 ? "[" : "", address->host, ipv6 ? "]" : "", address->port);
    BIO_puts(probe->stream, head);

    char line[sizeof "HTTP/1.1 101"] = "";
    int size = 0, wanted = sizeof line - 1;
    for (int got; size < wanted && (got = BIO_read(probe->stream, line + size, wanted - size)) > 0;)
        size += got;
    *silent = size == 0 && BIO_should_retry(probe->stream);
    return text_starts_with(line, "HTTP/") ? (int)strtol(line + strlen("HTTP/1.1"), NULL, 10) : 0;
}

void probe_websocket(Probe *probe, Check *check)
{
    bool silent;
    int status = ask_for_upgrade(probe, &silent);
    BIO_free_all(probe->stream);
    probe->stream = NULL;
    if (status == 101)
        check_conclude(check, CHECK_PASSED, "", "the server takes WebSocket connections");
    else if (silent)
        check_conclude(check, CHECK_FAILED,
                       "Check the port, or ask the organiser to restart the server.",
                       "what listens there gave no answer within %d seconds", PATIENCE_S);
    else if (status == 0)
        check_conclude(check, CHECK_FAILED,
                       probe->address.tls
                           ? "Check the port."
                           : "If the server uses TLS, give its whole wss:// address.",
                       "what listens there does not answer as a Paceline server does");
    else if (status >= 500)
        check_conclude(check, CHECK_FAILED, "Ask the organiser whether the server is running.",
                       "a proxy answers, but cannot reach the server behind it (HTTP %d)", status);
    else if (status / 100 == 3)
        check_conclude(check, CHECK_FAILED,
                       "Try the address with wss://. On public Wi-Fi, log in with a browser first.",
                       "a web server or proxy sends us elsewhere (HTTP %d)", status);
    else
        check_conclude(check, CHECK_FAILED,
                       "Check the port. A proxy in front of the server must pass on the Upgrade "
                       "and Connection headers, and ask for no password.",
                       "a web server or proxy answers, but lets no WebSocket through (HTTP %d)",
                       status);
}

void probe_free(Probe *probe)
{
    BIO_free_all(probe->stream);
    if (probe->places)
        freeaddrinfo(probe->places);
}
