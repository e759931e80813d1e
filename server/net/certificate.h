/* A TLS certificate with its chain and key, as one value that is read, checked and replaced whole.
 */
#pragma once

#include "common/base/bytes.h"
#include "proto/address.h"

#include <openssl/ssl.h>
#include <stdint.h>

enum { PEM_MAX_BYTES = 1000 * 1000 };

/* All zero is none. It holds a reference to each part. */
typedef struct {
    X509 *leaf;
    STACK_OF(X509) * chain; /* what follows the leaf */
    EVP_PKEY *key;
    int64_t begins_ms, ends_ms; /* Unix time */
} Certificate;

/* These two succeed only once a trial handshake has. `path` names the text in errors. */
bool certificate_parse(Certificate *out, const Buffer *pem, const char *path, EVP_PKEY *key,
                       Error *err);
bool certificate_read(Certificate *out, const char *path, const char *key_path, Error *err);
Certificate certificate_share(const Certificate *certificate);
void certificate_free(Certificate *certificate);

/* Makes it the only one that this connection can show. */
bool certificate_present(const Certificate *certificate, SSL *connection);
/* With a third of its life left, as CAs advise. None at all is due too. */
bool certificate_is_due(const Certificate *certificate, int64_t now_ms);
/* `host` is a name, or an address without brackets. */
bool certificate_names(const Certificate *certificate, const char *host);
void certificate_pin(const Certificate *certificate, uint8_t pin[PIN_BYTES]);

/* The private key at `index` among those in the text, or NULL. */
EVP_PKEY *pem_find_key(const Buffer *pem, int index);
