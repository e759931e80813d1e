#include "proto/address.h"

#include "common/base/endpoint.h"
#include "common/base/memory.h"
#include "common/base/text.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

/* Chat programs and people add blanks, quotes and a full stop around a link. */
static char *trim_pasted(char *text)
{
    text += strspn(text, " \t\r\n<(\"'");
    for (size_t length = strlen(text); length > 0 && strchr(" \t\r\n>)\"'.,;!", text[length - 1]);)
        text[--length] = '\0';
    return text;
}

static bool parse_parameter(const char *parameter, ServerAddress *out, Error *err)
{
    if (text_starts_with(parameter, "pin=")) {
        out->pinned = text_to_bytes(parameter + strlen("pin="), out->pin, PIN_BYTES);
        if (!out->pinned)
            return error_set(err, ERR_MALFORMED,
                             "the pin in the address is not %d hex digits, so copy it again",
                             2 * PIN_BYTES);
    } else if (text_starts_with(parameter, "invite=")) {
        text_copy_clean(out->invite, sizeof out->invite, parameter + strlen("invite="));
    } else if (!strcmp(parameter, "tls=0")) {
        out->tls = false;
    }
    return true;
}

bool address_parse(const char *text, ServerAddress *out, Error *err)
{
    static const struct {
        const char *prefix;
        bool tls;
        int port;
    } schemes[] = {{"ws://", false, HTTP_PORT},
                   {"wss://", true, HTTPS_PORT},
                   {"http://", false, HTTP_PORT},
                   {"https://", true, HTTPS_PORT},
                   {"paceline://", true, DEFAULT_PORT}};

    char copy[2 * ADDRESS_TEXT_SIZE], *host = NULL;
    char *url = trim_pasted(text_copy(copy, sizeof copy, text));
    ServerAddress address = {0};
    for (size_t i = 0; i < COUNT_OF(schemes); i++)
        if (!strncasecmp(url, schemes[i].prefix, strlen(schemes[i].prefix))) {
            host = url + strlen(schemes[i].prefix);
            address = (ServerAddress){.tls = schemes[i].tls, .port = schemes[i].port};
        }
    if (!host)
        return error_set(err, ERR_MALFORMED,
                         "\"%.100s\" is not a server's address, which starts with https://, "
                         "wss://, http://, ws:// or paceline://",
                         url);

    char *query = host;
    strsep(&query, "?#");
    host[strcspn(host, "/")] = '\0';
    if (!endpoint_parse(host, address.host, sizeof address.host, &address.port, err))
        return false;
    for (char *letter = address.host; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    while (query)
        if (!parse_parameter(strsep(&query, "&#"), &address, err))
            return false;
    if (address.pinned && !address.tls)
        return error_set(err, ERR_MALFORMED,
                         "an address with a pin must start with https:// or wss://");
    *out = address;
    return true;
}

static void append_parameter(char out[ADDRESS_TEXT_SIZE], char opening, const char *name,
                             const char *value)
{
    size_t length = strlen(out);
    text_format(out + length, ADDRESS_TEXT_SIZE - length, "%c%s=%s",
                strchr(out, opening) ? '&' : opening, name, value);
}

static char *format_address(char out[ADDRESS_TEXT_SIZE], const char *scheme, bool has_port,
                            char opening, const ServerAddress *address)
{
    char port[16] = "", pin[2 * PIN_BYTES + 1];
    if (has_port)
        text_format(port, sizeof port, ":%d", address->port);
    text_format(out, ADDRESS_TEXT_SIZE,
                strchr(address->host, ':') ? "%s%s://[%s]%s/" : "%s%s://%s%s/", scheme,
                address->tls ? "s" : "", address->host, port);
    if (address->pinned)
        append_parameter(out, opening, "pin", text_from_bytes(pin, address->pin, PIN_BYTES));
    return out;
}

char *address_format_url(char out[ADDRESS_TEXT_SIZE], const ServerAddress *address)
{
    return format_address(out, "ws", true, '?', address);
}

char *address_format_invite(char out[ADDRESS_TEXT_SIZE], const ServerAddress *address)
{
    format_address(out, "http", address->port != (address->tls ? HTTPS_PORT : HTTP_PORT), '#',
                   address);
    if (address->invite[0])
        append_parameter(out, '#', "invite", address->invite);
    return out;
}

char *address_format_site(char out[ADDRESS_TEXT_SIZE], const ServerAddress *address)
{
    ServerAddress site = *address;
    site.pinned = false;
    site.invite[0] = '\0';
    return address_format_invite(out, &site);
}
