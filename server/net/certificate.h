/* The server's TLS key and certificate: making them, checking them, and loading a renewed pair from
 * disk. Open connections keep the old one. */
#pragma once

#include "proto/address.h"

#include <openssl/ssl.h>
#include <stdint.h>

/* Makes a key and a certificate of its own in one PEM file, unless that exists, and gives the
 * pin of the key. A damaged file is refused and kept: a new key would void every rider's link. */
bool certificate_ensure(const char *path, uint8_t pin[PIN_BYTES], Error *err);
/* For a certificate from a CA: whether both files can be read and belong together. */
bool certificate_check(const char *certificate_path, const char *key_path, Error *err);

typedef struct {
    SSL_CTX *tls;
    const char *certificate_path, *key_path;
    uint64_t stamp; /* of both files when last looked at; 0 before that */
} Renewal;

/* Call every second or so, on the thread that makes the handshakes. */
void renewal_check(Renewal *renewal);
