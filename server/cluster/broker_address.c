#include "server/cluster/broker_address.h"

#include "common/base/endpoint.h"
#include "common/base/file.h"
#include "common/base/text.h"
#include "common/formats/charset.h"

#include <arpa/inet.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>

enum { NATS_PORT = 4222, CREDENTIALS_MAX_BYTES = 4096, HOST_NAME_SIZE = 256 };

static bool is_loopback(const char *host)
{
    struct in_addr four;
    return strcmp(host, "localhost") == 0 || strcmp(host, "::1") == 0 ||
           (inet_pton(AF_INET, host, &four) == 1 && ntohl(four.s_addr) >> 24 == IN_LOOPBACKNET);
}

static bool add_server(BrokerServers *servers, const char *url, Error *err)
{
    if (strchr(url, '@'))
        return error_set(err, ERR_DENIED,
                         "every user of this machine could read a password in --nats; put "
                         "user:password in a file, and name it in --nats-credentials");
    if (servers->count == BROKER_SERVERS_MAX)
        return error_set(err, ERR_RANGE, "--nats takes at most %d servers", BROKER_SERVERS_MAX);
    bool is_secure = text_starts_with(url, "tls://");
    if (!is_secure && !text_starts_with(url, "nats://"))
        return error_set(err, ERR_MALFORMED, "--nats: %s must begin with tls:// or nats://", url);
    char host[HOST_NAME_SIZE];
    int port = NATS_PORT;
    if (!endpoint_parse(strstr(url, "//") + 2, host, sizeof host, &port, err))
        return error_prefix(err, "--nats");
    if (!is_loopback(host) && (!is_secure || !servers->user))
        return error_set(err, ERR_DENIED,
                         "race logs hold riders' weights, so NATS at %s needs tls:// and "
                         "--nats-credentials",
                         host);
    servers->is_secure |= is_secure;
    servers->urls[servers->count++] = url;
    return true;
}

static bool read_credentials(const char *path, Arena *arena, BrokerServers *servers, Error *err)
{
    Buffer file = {0}, text = {0};
    if (!file_read(path, CREDENTIALS_MAX_BYTES, &file, err))
        return false;
    charset_to_utf8(file.data, file.size, &text);
    write_u8(&text, 0);
    char *line = arena_text(arena, (const char *)text.data);
    buffer_free(&file);
    buffer_free(&text);
    line += strspn(line, " \t\r\n");
    size_t length = strlen(line);
    while (length > 0 && strchr(" \t\r\n", line[length - 1]))
        line[--length] = '\0';
    char *colon = strchr(line, ':');
    if (!colon || colon == line || !colon[1] || !text_is_clean(line))
        return error_set(err, ERR_MALFORMED, "%s must hold one line, user:password", path);
    *colon = '\0';
    servers->user = line;
    servers->password = colon + 1;
    return true;
}

bool broker_address_read(const BrokerAddress *address, Arena *arena, BrokerServers *out, Error *err)
{
    *out = (BrokerServers){0};
    if (address->credentials_path && !read_credentials(address->credentials_path, arena, out, err))
        return false;
    /* libnats gives "(null)" as the cause. */
    if (address->ca_path && access(address->ca_path, R_OK) != 0)
        return error_set(err, ERR_IO, "%s: %s", address->ca_path, strerror(errno));
    char *rest;
    for (const char *url = strtok_r(arena_text(arena, address->urls), ", ", &rest); url;
         url = strtok_r(NULL, ", ", &rest))
        if (!add_server(out, url, err))
            return false;
    return out->count > 0 ||
           error_set(err, ERR_MALFORMED, "--nats needs an address, such as tls://HOST:4222");
}
