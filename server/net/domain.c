#include "server/net/domain.h"

#include "common/base/clock.h"
#include "common/base/file.h"
#include "common/base/log.h"
#include "common/base/memory.h"
#include "common/base/text.h"
#include "server/net/lego.h"
#include "server/net/listener.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <inttypes.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Let's Encrypt allows a name five failed checks at once, and then one every 12 minutes. */
enum {
    FIRST_WAIT_MS = 60 * 1000,
    DOUBLINGS_MAX = 9,
    WAIT_AFTER_RESTART_MAX_MS = 15 * 60 * 1000,
};
enum { LABEL_MAX = 63, NAME_MAX_LENGTH = 253, URL_MAX = 500, RECORD_SIZE = 2048 };

/* ---- Settings ---- */

static const char *fault_of_name(const char *name, bool needs_a_dot)
{
    struct in6_addr bytes;
    if (inet_pton(AF_INET, name, &bytes) == 1 || inet_pton(AF_INET6, name, &bytes) == 1)
        return "is an address, not a name; put it in --public-address";
    if (strpbrk(name, ":/"))
        return "must be the name alone, such as club.example; the port comes from --listen";
    if (strpbrk(name, "*, "))
        return "must be one name, with no wildcard";
    for (const char *c = name; *c; c++)
        if ((unsigned char)*c > 127)
            return "must be written in its ASCII form, with xn--";
    const char *label = name;
    for (size_t length;; label += length + 1) {
        length = strspn(label, "abcdefghijklmnopqrstuvwxyz0123456789-");
        if (length == 0 || length > LABEL_MAX || label[0] == '-' || label[length - 1] == '-' ||
            (label[length] && label[length] != '.'))
            return "is not a domain: each part is 1 to 63 letters and digits, with hyphens inside";
        if (!label[length])
            break;
    }
    if (strspn(label, "0123456789") == strlen(label))
        return "is not a domain: it ends in a number";
    return needs_a_dot && (label == name || !strcmp(label, "local"))
               ? "is not a public name, so Let's Encrypt cannot certify it"
               : NULL;
}

/* lego also makes a folder's name of it. */
static bool is_an_email(const char *text)
{
    const char *at = strchr(text, '@');
    return at && at > text && at[1] && !strchr(at + 1, '@') && !strpbrk(text, " ,/") &&
           strlen(text) < HOST_SIZE && text_is_clean(text);
}

bool domain_settings_complete(DomainSettings *settings, const char *name, Error *err)
{
    size_t length = strlen(name);
    length -= length > 1 && name[length - 1] == '.';
    if (length > NAME_MAX_LENGTH)
        return error_set(err, ERR_RANGE, "--domain may have %d characters", NAME_MAX_LENGTH);
    for (size_t i = 0; i < length; i++)
        settings->name[i] = (char)tolower((unsigned char)name[i]);
    settings->name[length] = '\0';
    const char *url = settings->directory_url;
    const char *fault = fault_of_name(settings->name, !strcmp(url, LETS_ENCRYPT_URL));
    if (fault)
        return error_set(err, ERR_MALFORMED, "--domain \"%s\" %s", name, fault);
    if (settings->email && !is_an_email(settings->email))
        return error_set(err, ERR_MALFORMED, "--acme-email \"%s\" is not one e-mail address",
                         settings->email);
    if (!text_starts_with(url, "https://") || strlen(url) > URL_MAX || !text_is_clean(url))
        return error_set(err, ERR_MALFORMED, "--acme-directory \"%s\" is not an https:// address",
                         url);
    return settings->http_port || settings->tls_port ||
           error_set(err, ERR_RANGE, "--acme-http-port and --acme-tls-port cannot both be 0");
}

/* ---- What outlasts a restart ---- */

struct Domain {
    DomainOptions options;
    char email[2 * HOST_SIZE], attempts_path[PATH_SIZE];
    char source_line[URL_MAX + 16]; /* opens the certificate's file */
    Certificate certificate;
    bool is_from_another_ca;
    int failures; /* in a row */
    int64_t tried_ms, wait_ms;
};

static bool take_chain(Domain *domain, const Buffer *pem, const char *path, Error *err)
{
    Certificate fresh;
    const char *name = domain->options.settings->name;
    if (!certificate_parse(&fresh, pem, path, domain->options.key, err))
        return false;
    if (!certificate_names(&fresh, name)) {
        certificate_free(&fresh);
        return error_set(err, ERR_CONFLICT, "the certificate in %s is not for %s", path, name);
    }
    certificate_free(&domain->certificate);
    domain->certificate = fresh;
    return true;
}

static void load_certificate(Domain *domain)
{
    const char *path = domain->options.certificate_path;
    Buffer pem = {0};
    Error err;
    if (!file_exists(path))
        return;
    bool ok = file_read(path, PEM_MAX_BYTES, &pem, &err);
    if (ok) {
        ok = take_chain(domain, &pem, path, &err);
        domain->is_from_another_ca = !text_starts_with((char *)pem.data, domain->source_line);
        buffer_free(&pem);
    }
    if (!ok)
        log_warning("%s, so another is needed", err.message);
}

static void save_certificate(const Domain *domain, const Buffer *chain)
{
    Buffer text = {0};
    Error err;
    buffer_append(&text, domain->source_line, strlen(domain->source_line));
    buffer_append(&text, chain->data, chain->size);
    if (!file_replace(domain->options.certificate_path, text.data, text.size, 0600, &err))
        log_warning("the new certificate will not outlast a restart: %s", err.message);
    buffer_free(&text);
}

/* Failures count only while this stays the same. */
static char *describe_settings(char out[RECORD_SIZE], const Domain *domain)
{
    const DomainSettings *settings = domain->options.settings;
    return text_format(out, RECORD_SIZE, " %s %s %s %d %d\n", settings->name,
                       settings->directory_url, domain->email, settings->http_port,
                       settings->tls_port);
}

static bool save_attempts(const Domain *domain, Error *err)
{
    char settings[RECORD_SIZE], record[RECORD_SIZE];
    text_format(record, sizeof record, "%d %" PRId64 "%s", domain->failures, domain->tried_ms,
                describe_settings(settings, domain));
    return folder_make(domain->options.work_folder, err) &&
           file_replace(domain->attempts_path, record, strlen(record), 0600, err);
}

static int64_t wait_after(int failures)
{
    return (int64_t)FIRST_WAIT_MS << (failures > DOUBLINGS_MAX ? DOUBLINGS_MAX : failures - 1);
}

/* A server that keeps restarting must not use up the CA's patience. But whoever has mended the
 * fault restarts too, and should not wait for hours. */
static void load_attempts(Domain *domain)
{
    Buffer record = {0};
    if (!file_read(domain->attempts_path, RECORD_SIZE, &record, NULL))
        return;
    char settings[RECORD_SIZE], *rest;
    long failures = strtol((char *)record.data, &rest, 10);
    int64_t tried_ms = strtoll(rest, &rest, 10);
    if (failures > 0 && failures < INT16_MAX && tried_ms > 0 && tried_ms <= clock_unix_ms() &&
        !strcmp(rest, describe_settings(settings, domain))) {
        domain->failures = (int)failures;
        domain->tried_ms = tried_ms;
        domain->wait_ms = wait_after(domain->failures);
        if (domain->wait_ms > WAIT_AFTER_RESTART_MAX_MS)
            domain->wait_ms = WAIT_AFTER_RESTART_MAX_MS;
    }
    buffer_free(&record);
}

static bool is_due(const Domain *domain)
{
    return domain->is_from_another_ca || certificate_is_due(&domain->certificate, clock_unix_ms());
}

Domain *domain_open(const DomainOptions *options, Error *err)
{
    const DomainSettings *settings = options->settings;
    Domain *domain = memory_zeroed(1, sizeof *domain);
    domain->options = *options;
    /* Debian 12's lego insists on an address, and RFC 2142 gives every domain this one. */
    text_format(domain->email, sizeof domain->email, "%s%s", settings->email ? "" : "hostmaster@",
                settings->email ? settings->email : settings->name);
    text_format(domain->source_line, sizeof domain->source_line, "From %s\n",
                settings->directory_url);
    text_format(domain->attempts_path, PATH_SIZE, "%s/attempts", options->work_folder);
    load_certificate(domain);
    Error why;
    if (!lego_check_installed(&why)) {
        if (!domain->certificate.leaf) {
            error_set(err, why.code, "%s", why.message);
            domain_close(domain);
            return NULL;
        }
        log_warning("the certificate cannot be renewed: %s", why.message);
    }
    char when[CLOCK_TEXT_SIZE];
    if (domain->certificate.leaf)
        log_info("the certificate for %s lasts until %s", settings->name,
                 clock_format_local(when, domain->certificate.ends_ms));
    if (is_due(domain))
        load_attempts(domain);
    if (domain->tried_ms + domain->wait_ms > clock_unix_ms())
        log_warning("the last request for a certificate gave none, so the next waits until %s",
                    clock_format_local(when, domain->tried_ms + domain->wait_ms));
    return domain;
}

void domain_close(Domain *domain)
{
    if (domain)
        certificate_free(&domain->certificate);
    free(domain);
}

/* ---- Asking ---- */

typedef struct {
    bool over_tls;
    char listen[HOST_SIZE + 16];
} Challenge;

/* Tried here first, so that no port of ours costs one of the CA's few failed checks. */
static bool can_answer(const Domain *domain, Challenge *challenge, Error *err)
{
    const DomainOptions *options = &domain->options;
    int port = challenge->over_tls ? options->settings->tls_port : options->settings->http_port;
    if (port == 0)
        return error_set(err, ERR_RANGE, "port %d is turned off",
                         challenge->over_tls ? HTTPS_PORT : HTTP_PORT);
    if (port == options->own_ports[0] || port == options->own_ports[1])
        return error_set(err, ERR_BUSY, "port %d is the server's own", port);
    bool is_v6 = strchr(options->listen_host, ':');
    text_format(challenge->listen, sizeof challenge->listen, "%s%s%s:%d", is_v6 ? "[" : "",
                options->listen_host, is_v6 ? "]" : "", port);
    Listener trial;
    if (!listener_open(&trial, challenge->listen, err))
        return false;
    close(trial.descriptor);
    return true;
}

/* A firewall may shut either port, so failures take turns. */
static bool choose_challenge(const Domain *domain, Challenge *challenge, Error *err)
{
    Error why[2];
    for (int i = 0; i < 2; i++) {
        challenge->over_tls = (domain->failures + i) % 2;
        if (can_answer(domain, challenge, &why[challenge->over_tls]))
            return true;
    }
    return error_set(err, ERR_BUSY, "there is no port for the CA's check: %s, and %s",
                     why[0].message, why[1].message);
}

static bool ask(Domain *domain, Error *err)
{
    const DomainOptions *options = &domain->options;
    const DomainSettings *settings = options->settings;
    Challenge challenge;
    bool can_ask = lego_check_installed(err) && choose_challenge(domain, &challenge, err);
    /* It counts as a failure until it is none, so that a crash cannot make it count for nothing. */
    domain->failures++;
    domain->tried_ms = clock_unix_ms();
    if (!can_ask || !save_attempts(domain, err))
        return false;
    log_info("asking %s for a certificate, under its terms of service; it must reach port %d of %s",
             settings->directory_url, challenge.over_tls ? HTTPS_PORT : HTTP_PORT, settings->name);
    Buffer chain = {0};
    if (!lego_obtain(&(LegoOrder){settings->name, domain->email, settings->directory_url,
                                  options->key, options->work_folder, challenge.listen,
                                  challenge.over_tls, options->cancel},
                     &chain, err))
        return false;
    bool ok = take_chain(domain, &chain, "the CA's answer", err);
    if (ok) {
        domain->is_from_another_ca = false;
        save_certificate(domain, &chain);
    }
    buffer_free(&chain);
    /* A CA issues only a few a week, so one that is of no use is not asked for again soon. */
    if (is_due(domain)) {
        domain->failures += DOUBLINGS_MAX;
        save_attempts(domain, NULL);
    }
    return ok;
}

bool domain_tend(Domain *domain)
{
    int64_t since_ms = clock_unix_ms() - domain->tried_ms; /* below 0 if the clock was put back */
    if (!is_due(domain) || (since_ms >= 0 && since_ms < domain->wait_ms))
        return false;
    Error err;
    char when[CLOCK_TEXT_SIZE];
    const char *name = domain->options.settings->name;
    bool is_new = ask(domain, &err);
    if (is_new)
        log_info("got a certificate for %s, which lasts until %s", name,
                 clock_format_local(when, domain->certificate.ends_ms));
    if (!is_due(domain)) {
        domain->failures = 0;
        domain->wait_ms = 0;
        unlink(domain->attempts_path);
        return is_new;
    }
    if (poll(&(struct pollfd){domain->options.cancel, POLLIN}, 1, 0) > 0)
        return is_new;
    domain->tried_ms = clock_unix_ms();
    domain->wait_ms = wait_after(domain->failures);
    clock_format_local(when, domain->tried_ms + domain->wait_ms);
    if (is_new)
        log_warning("it is already due for renewal, so this machine's clock may be wrong; the next "
                    "try is at %s",
                    when);
    else
        log_warning("no %scertificate for %s: %s; the next try is at %s",
                    domain->certificate.leaf ? "new " : "", name, err.message, when);
    return is_new;
}

const Certificate *domain_certificate(const Domain *domain)
{
    return &domain->certificate;
}

bool domain_is_failing(const Domain *domain)
{
    return domain->failures > 0;
}
