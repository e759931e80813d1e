/* Takes up a certificate that has been renewed on disk. Open connections keep the old one. */
#pragma once

#include <openssl/ssl.h>
#include <stdint.h>

typedef struct {
    SSL_CTX *tls;
    const char *certificate_path, *key_path;
    uint64_t stamp; /* of both files when last looked at; 0 before that */
} Renewal;

/* Call every second or so, on the thread that makes the handshakes. */
void renewal_check(Renewal *renewal);
