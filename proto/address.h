/* Where a server is, as people pass it around:
 *   ws://HOST:PORT/                        plain text
 *   wss://HOST:PORT/?pin=PIN               TLS; without a pin, a CA must vouch for the host
 *   https://HOST:PORT/#pin=PIN&invite=CODE an invite link, which a browser opens too; http:// is
 *                                          plain text. After the #, the code is in no proxy's log
 *   paceline://HOST:PORT/?pin=PIN&invite=CODE   the same for the program alone; TLS unless tls=0
 * PIN is the SHA-256 of the server's DER public key, in hex. */
#pragma once

#include "common/base/error.h"

#include <stdint.h>

enum {
    DEFAULT_PORT = 7460,
    HTTP_PORT = 80,
    HTTPS_PORT = 443,
    HOST_SIZE = 256,
    PIN_BYTES = 32,
    INVITE_CODE_SIZE = 65,
    ADDRESS_TEXT_SIZE = 512,
};

typedef struct {
    char host[HOST_SIZE]; /* an IPv6 address without its brackets */
    int port;
    bool tls, pinned;
    uint8_t pin[PIN_BYTES];
    char invite[INVITE_CODE_SIZE];
} ServerAddress;

bool address_parse(const char *text, ServerAddress *out, Error *err);
/* These return `out`. The URL leaves the invite out. */
char *address_format_url(char out[ADDRESS_TEXT_SIZE], const ServerAddress *address);
char *address_format_invite(char out[ADDRESS_TEXT_SIZE], const ServerAddress *address);
/* With neither the pin nor the invite. */
char *address_format_site(char out[ADDRESS_TEXT_SIZE], const ServerAddress *address);
