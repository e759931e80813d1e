#include "server/net/origin.h"

#include "common/base/endpoint.h"
#include "common/base/text.h"

#include <string.h>
#include <strings.h>

typedef struct {
    char host[HOST_SIZE];
    int port;
} Endpoint;

static bool parse(const char *text, int usual_port, Endpoint *out)
{
    out->port = usual_port;
    return endpoint_parse(text, out->host, sizeof out->host, &out->port, NULL);
}

static bool is_at(const Endpoint *page, const char *host, int port)
{
    return page->port == port && strcasecmp(page->host, host) == 0;
}

bool origin_is_own(const Site *site, const char *origin, const char *host)
{
    const ServerAddress *own = &site->address;
    bool is_secure = text_starts_with(origin, "https://");
    if (!is_secure && (own->tls || !text_starts_with(origin, "http://")))
        return false;
    int usual_port = is_secure ? HTTPS_PORT : HTTP_PORT;
    Endpoint page, asked;
    if (!parse(strstr(origin, "//") + 2, usual_port, &page))
        return false;
    /* A proxy may leave the port out of Host, or put its own address for us there. */
    return is_at(&page, own->host, own->port) ||
           (parse(host, site->is_behind_proxy ? own->port : usual_port, &asked) &&
            is_at(&page, asked.host, asked.port));
}
