/* One run of lego, the ACME program, as a child process. It is given a signing request, and never
 * the server's key. */
#pragma once

#include "common/base/bytes.h"
#include "common/base/error.h"

#include <openssl/evp.h>

typedef struct {
    const char *domain, *email, *directory_url;
    EVP_PKEY *key;
    const char *folder; /* lego's own, which keeps its account with the CA */
    const char *listen; /* HOST:PORT, where it answers the CA's challenge */
    bool over_tls;      /* tls-alpn-01 rather than http-01 */
    int cancel;         /* a descriptor: once it is readable, lego is killed */
} LegoOrder;

/* Whether it is on the PATH. */
bool lego_check_installed(Error *err);
/* Blocks for up to five minutes. Fills an empty `chain` with PEM; free it after success only. */
bool lego_obtain(const LegoOrder *order, Buffer *chain, Error *err);
