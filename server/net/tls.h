/* Which certificate each handshake is shown. A thread of its own keeps them fresh, so no network
 * thread ever waits for a disk or a CA. Open connections are not touched by a renewal. */
#pragma once

#include "common/base/file.h"
#include "server/net/domain.h"
#include "server/net/listener.h"
#include "server/race/vitals.h"
#include "server/web/exchange.h"

#define AUTHORITY_PAGE "certificate.crt"

typedef struct Tls Tls;

typedef struct {
    /* The organiser's own files, which are watched. With these, only `vitals` matters below. */
    const char *certificate_path, *key_path;
    char own_path[PATH_SIZE], domain_path[PATH_SIZE], acme_folder[PATH_SIZE];
    Listener listener;            /* for its addresses */
    ServerAddress public_address; /* as it would be without a domain */
    const DomainSettings *domain; /* borrowed */
    Vitals *vitals;
} TlsOptions;

/* Reads or makes what is needed to serve. Asks no CA. */
Tls *tls_open(const TlsOptions *options, Error *err);
bool tls_start_renewing(Tls *tls, Error *err);
/* Once there are no more handshakes. It does not wait for a CA. */
void tls_close(Tls *tls);

/* False for the organiser's certificate, whose key may change. */
bool tls_pin(Tls *tls, uint8_t pin[PIN_BYTES]);
void tls_attach(Tls *tls, SSL_CTX *context);
/* Gives the club's authority at its page. Does nothing for another path, or a NULL `tls`. */
void tls_respond(Tls *tls, WebExchange *exchange);
/* Its SHA-256 in hex, for a phone's owner to compare. False if there is none. */
bool tls_authority_fingerprint(Tls *tls, char out[2 * SHA256_DIGEST_LENGTH + 1]);
