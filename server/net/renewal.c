#include "server/net/renewal.h"

#include "common/base/log.h"
#include "server/net/identity.h"

#include <openssl/err.h>
#include <sys/stat.h>

static uint64_t stamp_of(const char *path)
{
    struct stat file = {0};
    stat(path, &file);
    return 1 + file.st_ino + (uint64_t)file.st_ctim.tv_sec * 1000000000 + file.st_ctim.tv_nsec;
}

static bool load(SSL_CTX *tls, const Renewal *renewal)
{
    return SSL_CTX_use_certificate_chain_file(tls, renewal->certificate_path) == 1 &&
           SSL_CTX_use_PrivateKey_file(tls, renewal->key_path, SSL_FILETYPE_PEM) == 1;
}

void renewal_check(Renewal *renewal)
{
    uint64_t before = renewal->stamp;
    renewal->stamp = 31 * stamp_of(renewal->certificate_path) + stamp_of(renewal->key_path);
    if (!before || renewal->stamp == before)
        return;
    /* A failed load leaves a context with half a pair, so a spare one tries first. */
    Error err = {ERR_MALFORMED, "OpenSSL refuses it"};
    SSL_CTX *trial = SSL_CTX_new(TLS_server_method());
    if (identity_check(renewal->certificate_path, renewal->key_path, &err) && trial &&
        load(trial, renewal) && load(renewal->tls, renewal))
        log_info("now using the renewed certificate in %s", renewal->certificate_path);
    else
        log_warning("keeping the old certificate: %s", err.message);
    SSL_CTX_free(trial);
    ERR_clear_error();
}
