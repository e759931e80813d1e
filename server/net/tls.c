#include "server/net/tls.h"

#include "common/base/clock.h"
#include "common/base/log.h"
#include "common/base/memory.h"
#include "common/base/text.h"
#include "server/net/own_certificate.h"

#include <openssl/pem.h>
#include <openssl/rand.h>
#include <poll.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/eventfd.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LOOK_EVERY_MS = 1000, OWN_LOOK_EVERY_MS = 60 * 1000, ALARM_DAYS_MAX = 7 };
enum { TICKET_KEYS_BYTES = 80 };

struct Tls {
    TlsOptions options;
    pthread_t thread;
    bool has_thread;
    int cancel;
    /* The same for all network threads, so that a session resumes on any. */
    uint8_t ticket_keys[TICKET_KEYS_BYTES];

    /* Only the thread changes these, and it holds the lock for no more than the swap. */
    pthread_mutex_t lock;
    Certificate usual, for_domain;

    Domain *domain;
    uint64_t stamp;   /* of the organiser's files, when last read */
    int64_t retry_ms; /* when the certificate in them begins, if it has not yet */
    int64_t own_look_ms, alarm_ms;
    bool own_is_failing;
};

/* Takes `fresh`. */
static void replace(Tls *tls, Certificate *slot, Certificate fresh)
{
    pthread_mutex_lock(&tls->lock);
    Certificate old = *slot;
    *slot = fresh;
    pthread_mutex_unlock(&tls->lock);
    certificate_free(&old);
}

/* For other threads. Free it. */
static Certificate choose(Tls *tls, const char *host)
{
    pthread_mutex_lock(&tls->lock);
    bool is_domain = host && tls->for_domain.leaf && !strcasecmp(host, tls->options.domain->name);
    Certificate chosen = certificate_share(is_domain ? &tls->for_domain : &tls->usual);
    pthread_mutex_unlock(&tls->lock);
    return chosen;
}

/* True at most once in the span. A clock that was put back does not lengthen it. */
static bool has_passed(int64_t *last_ms, int64_t span_ms)
{
    int64_t now_ms = clock_unix_ms();
    if (now_ms >= *last_ms && now_ms - *last_ms < span_ms)
        return false;
    *last_ms = now_ms;
    return true;
}

/* ---- The organiser's files ---- */

static uint64_t stamp_of(const char *path)
{
    struct stat file = {0};
    stat(path, &file);
    return file.st_ino + file.st_size + (uint64_t)file.st_ctim.tv_sec * 1000000000 +
           file.st_ctim.tv_nsec;
}

/* Call before reading them, so that a change during the read is seen the next time. */
static bool files_have_changed(Tls *tls)
{
    uint64_t before = tls->stamp;
    tls->stamp = 31 * stamp_of(tls->options.certificate_path) + stamp_of(tls->options.key_path);
    return tls->stamp != before;
}

static bool is_fit_to_replace(Tls *tls, const Certificate *fresh, Error *err)
{
    char when[CLOCK_TEXT_SIZE];
    const char *path = tls->options.certificate_path;
    int64_t now_ms = clock_unix_ms();
    if (fresh->ends_ms < now_ms)
        return error_set(err, ERR_RANGE, "the one in %s ended on %s", path,
                         clock_format_local(when, fresh->ends_ms));
    if (fresh->begins_ms <= now_ms)
        return true;
    tls->retry_ms = fresh->begins_ms;
    return error_set(err, ERR_RANGE, "the one in %s only begins on %s", path,
                     clock_format_local(when, fresh->begins_ms));
}

static void tend_files(Tls *tls)
{
    if (!files_have_changed(tls) && !(tls->retry_ms && clock_unix_ms() >= tls->retry_ms))
        return;
    tls->retry_ms = 0;
    Error err;
    Certificate fresh;
    if (certificate_read(&fresh, tls->options.certificate_path, tls->options.key_path, &err) &&
        is_fit_to_replace(tls, &fresh, &err)) {
        replace(tls, &tls->usual, fresh);
        log_info("now using the renewed certificate in %s", tls->options.certificate_path);
    } else {
        log_warning("keeping the old certificate: %s", err.message);
        certificate_free(&fresh);
    }
}

/* ---- The server's own ---- */

/* The domain is left out, as adding one would replace the authority that phones hold. */
static void find_own_names(const Tls *tls, OwnNames *names)
{
    names->count = 0;
    own_names_add(names, tls->options.public_address.host);
    own_names_add(names, "localhost");
    own_names_add(names, "127.0.0.1");
    if (!tls->options.listener.wildcard)
        own_names_add(names, tls->options.listener.address.host);
    if (!tls->options.listener.loopback)
        own_names_add_local(names);
}

static void tend_own(Tls *tls)
{
    if (!has_passed(&tls->own_look_ms, OWN_LOOK_EVERY_MS))
        return;
    OwnNames names;
    find_own_names(tls, &names);
    if (!own_certificate_is_stale(&tls->usual, &names))
        return;
    Error err;
    Certificate fresh;
    bool ok = own_certificate_reissue(&fresh, &tls->usual, tls->options.own_path, &names, &err);
    if (ok) {
        replace(tls, &tls->usual, fresh);
        log_info("renewed the server's own certificate; its key and pin are the same");
    } else if (!tls->own_is_failing) {
        log_warning("cannot renew the server's own certificate: %s", err.message);
    }
    tls->own_is_failing = !ok;
}

static bool open_own(Tls *tls, Error *err)
{
    const TlsOptions *options = &tls->options;
    OwnNames names;
    find_own_names(tls, &names);
    if (!own_certificate_open(&tls->usual, options->own_path, &names, err))
        return false;
    tend_own(tls);
    if (!options->domain->name[0])
        return true;
    tls->domain = domain_open(&(DomainOptions){.settings = options->domain,
                                               .certificate_path = options->domain_path,
                                               .work_folder = options->acme_folder,
                                               .listen_host = options->listener.bound_host,
                                               .own_ports = {options->listener.address.port,
                                                             options->public_address.port},
                                               .key = tls->usual.key,
                                               .cancel = tls->cancel},
                              err);
    if (tls->domain)
        tls->for_domain = certificate_share(domain_certificate(tls->domain));
    return tls->domain;
}

/* ---- The thread ---- */

static const char *find_fault(const Tls *tls, const Certificate *shown)
{
    if (!shown->leaf)
        return domain_is_failing(tls->domain)
                   ? "the domain has no certificate yet; the server's log says why\n"
                   : NULL;
    int64_t left_ms = shown->ends_ms - clock_unix_ms();
    if (left_ms < 0)
        return "the certificate has expired\n";
    return left_ms < ALARM_DAYS_MAX * MS_PER_DAY &&
                   left_ms < (shown->ends_ms - shown->begins_ms) / 10
               ? "the certificate is about to expire\n"
               : NULL;
}

static void report(Tls *tls)
{
    const Certificate *shown = tls->domain ? &tls->for_domain : &tls->usual;
    const char *fault = find_fault(tls, shown);
    char when[CLOCK_TEXT_SIZE];
    if (fault && shown->leaf && has_passed(&tls->alarm_ms, MS_PER_DAY))
        log_warning("the certificate has not been renewed, and browsers refuse it from %s",
                    clock_format_local(when, shown->ends_ms));
    tls->options.vitals->certificate_ends_s = shown->ends_ms / 1000;
    tls->options.vitals->certificate_fault = fault;
}

static void *run(void *context)
{
    Tls *tls = context;
    pthread_setname_np(pthread_self(), "certificates");
    do {
        if (tls->options.certificate_path)
            tend_files(tls);
        else
            tend_own(tls);
        if (tls->domain && domain_tend(tls->domain))
            replace(tls, &tls->for_domain, certificate_share(domain_certificate(tls->domain)));
        report(tls);
    } while (poll(&(struct pollfd){tls->cancel, POLLIN}, 1, LOOK_EVERY_MS) <= 0);
    return NULL;
}

Tls *tls_open(const TlsOptions *options, Error *err)
{
    Tls *tls = memory_zeroed(1, sizeof *tls);
    tls->options = *options;
    pthread_mutex_init(&tls->lock, NULL);
    tls->cancel = eventfd(0, EFD_CLOEXEC);
    bool ok = tls->cancel >= 0 || file_error(err, "start", "renewing certificates");
    ok = ok && (RAND_priv_bytes(tls->ticket_keys, TICKET_KEYS_BYTES) == 1 ||
                error_set(err, ERR_IO, "OpenSSL has no random numbers"));
    if (ok && options->certificate_path) {
        files_have_changed(tls);
        ok = certificate_read(&tls->usual, options->certificate_path, options->key_path, err);
    } else if (ok) {
        ok = open_own(tls, err);
    }
    if (!ok) {
        tls_close(tls);
        return NULL;
    }
    report(tls);
    return tls;
}

bool tls_start_renewing(Tls *tls, Error *err)
{
    tls->has_thread = pthread_create(&tls->thread, NULL, run, tls) == 0;
    return tls->has_thread || error_set(err, ERR_IO, "cannot start the certificates' thread");
}

void tls_close(Tls *tls)
{
    if (!tls)
        return;
    if (tls->has_thread) {
        eventfd_write(tls->cancel, 1);
        pthread_join(tls->thread, NULL);
    }
    if (tls->cancel >= 0)
        close(tls->cancel);
    domain_close(tls->domain);
    certificate_free(&tls->for_domain);
    certificate_free(&tls->usual);
    pthread_mutex_destroy(&tls->lock);
    free(tls);
}

/* ---- For other threads ---- */

bool tls_pin(Tls *tls, uint8_t pin[PIN_BYTES])
{
    if (tls->options.certificate_path)
        return false;
    Certificate own = choose(tls, NULL);
    certificate_pin(&own, pin);
    certificate_free(&own);
    return true;
}

static int on_handshake(SSL *connection, void *tls)
{
    Certificate chosen = choose(tls, SSL_get_servername(connection, TLSEXT_NAMETYPE_host_name));
    bool ok = certificate_present(&chosen, connection);
    certificate_free(&chosen);
    return ok;
}

void tls_attach(Tls *tls, SSL_CTX *context)
{
    SSL_CTX_set_cert_cb(context, on_handshake, tls);
    SSL_CTX_set_tlsext_ticket_keys(context, tls->ticket_keys, TICKET_KEYS_BYTES);
}

/* Free it. */
static X509 *share_authority(Tls *tls)
{
    if (!tls || tls->options.certificate_path)
        return NULL;
    Certificate own = choose(tls, NULL);
    X509 *authority = own_certificate_authority(&own);
    if (authority)
        X509_up_ref(authority);
    certificate_free(&own);
    return authority;
}

void tls_respond(Tls *tls, WebExchange *exchange)
{
    X509 *authority = strcmp(exchange->path, "/" AUTHORITY_PAGE) ? NULL : share_authority(tls);
    BIO *pem = authority ? BIO_new(BIO_s_mem()) : NULL;
    char *text;
    if (pem && PEM_write_bio_X509(pem, authority) && BIO_write(pem, "", 1) == 1 &&
        BIO_get_mem_data(pem, &text) > 0) {
        web_respond_text(exchange, 200, text);
        exchange->response.type = "application/x-x509-ca-cert"; /* iOS then offers to install it */
    }
    BIO_free(pem);
    X509_free(authority);
}

bool tls_authority_fingerprint(Tls *tls, char out[2 * SHA256_DIGEST_LENGTH + 1])
{
    uint8_t digest[SHA256_DIGEST_LENGTH];
    X509 *authority = share_authority(tls);
    bool ok = authority && X509_digest(authority, EVP_sha256(), digest, NULL);
    if (ok)
        text_from_bytes(out, digest, sizeof digest);
    X509_free(authority);
    return ok;
}
