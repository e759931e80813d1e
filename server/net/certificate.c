#include "server/net/certificate.h"

#include "common/base/file.h"

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/x509v3.h>
#include <time.h>

enum { HANDSHAKE_TURNS_MAX = 8 };

EVP_PKEY *pem_find_key(const Buffer *pem, int index)
{
    BIO *text = BIO_new_mem_buf(pem->data, (int)pem->size);
    EVP_PKEY *key = NULL;
    for (int i = 0; text && i <= index; i++) {
        EVP_PKEY_free(key);
        /* The empty passphrase keeps OpenSSL from asking for one. */
        key = PEM_read_bio_PrivateKey(text, NULL, NULL, "");
    }
    BIO_free(text);
    ERR_clear_error();
    return key;
}

static bool parse_chain(Certificate *out, const Buffer *pem, const char *path, Error *err)
{
    ERR_clear_error();
    BIO *text = BIO_new_mem_buf(pem->data, (int)pem->size);
    out->chain = sk_X509_new_null();
    for (X509 *next; text && (next = PEM_read_bio_X509_AUX(text, NULL, NULL, ""));)
        if (!sk_X509_push(out->chain, next))
            X509_free(next);
    BIO_free(text);
    if (!(out->leaf = sk_X509_shift(out->chain)))
        return error_set(err, ERR_MALFORMED, "%s has no certificate in PEM form", path);
    return ERR_GET_REASON(ERR_peek_last_error()) == PEM_R_NO_START_LINE ||
           error_set(err, ERR_MALFORMED, "the chain in %s is damaged or cut short", path);
}

bool certificate_present(const Certificate *certificate, SSL *connection)
{
    /* OpenSSL keeps one for each type of key, and would go on preferring an earlier ECDSA one. */
    SSL_certs_clear(connection);
    return SSL_use_cert_and_key(connection, certificate->leaf, certificate->key, certificate->chain,
                                1) == 1;
}

/* Only this finds every key that OpenSSL reads but will not serve with. */
static bool try_handshake(const Certificate *certificate, const char *path, Error *err)
{
    ERR_clear_error();
    SSL_CTX *context = SSL_CTX_new(TLS_method());
    SSL *server = context ? SSL_new(context) : NULL, *client = context ? SSL_new(context) : NULL;
    BIO *near, *far;
    bool ok = false;
    if (server && client && certificate_present(certificate, server) &&
        BIO_new_bio_pair(&near, PEM_MAX_BYTES, &far, 0)) {
        SSL_set_bio(server, near, near);
        SSL_set_bio(client, far, far);
        for (int turn = 0; !ok && turn < HANDSHAKE_TURNS_MAX && !ERR_peek_error(); turn++) {
            SSL_connect(client);
            ok = !ERR_peek_error() && SSL_accept(server) == 1;
        }
    }
    const char *why = ERR_reason_error_string(ERR_peek_error());
    SSL_free(client);
    SSL_free(server);
    SSL_CTX_free(context);
    return ok || error_set(err, ERR_UNSUPPORTED, "the certificate in %s is of no use for TLS: %s",
                           path, why ? why : "OpenSSL refuses it");
}

static int64_t unix_ms_of(const ASN1_TIME *time)
{
    struct tm parts;
    return ASN1_TIME_to_tm(time, &parts) ? timegm(&parts) * INT64_C(1000) : 0;
}

bool certificate_parse(Certificate *out, const Buffer *pem, const char *path, EVP_PKEY *key,
                       Error *err)
{
    *out = (Certificate){.key = EVP_PKEY_up_ref(key) ? key : NULL};
    bool ok = parse_chain(out, pem, path, err) &&
              (X509_check_private_key(out->leaf, key) == 1 ||
               error_set(err, ERR_CONFLICT, "the certificate in %s is for another key", path)) &&
              try_handshake(out, path, err);
    ERR_clear_error();
    if (!ok) {
        certificate_free(out);
        return false;
    }
    out->begins_ms = unix_ms_of(X509_get0_notBefore(out->leaf));
    out->ends_ms = unix_ms_of(X509_get0_notAfter(out->leaf));
    return true;
}

bool certificate_read(Certificate *out, const char *path, const char *key_path, Error *err)
{
    *out = (Certificate){0};
    Buffer pem = {0}, key_pem = {0};
    if (!file_read(path, PEM_MAX_BYTES, &pem, err))
        return false;
    bool ok = file_read(key_path, PEM_MAX_BYTES, &key_pem, err);
    if (ok) {
        Error why = {ERR_MALFORMED};
        EVP_PKEY *key = pem_find_key(&key_pem, 0);
        ok = key && certificate_parse(out, &pem, path, key, &why);
        if (!key)
            error_set(err, ERR_MALFORMED, "%s has no unencrypted private key in PEM form",
                      key_path);
        else if (why.code == ERR_CONFLICT)
            error_set(err, ERR_MALFORMED, "the key in %s is not the certificate's in %s", key_path,
                      path);
        else if (!ok)
            error_set(err, why.code, "%s", why.message);
        EVP_PKEY_free(key);
        buffer_free(&key_pem);
    }
    buffer_free(&pem);
    return ok;
}

Certificate certificate_share(const Certificate *certificate)
{
    Certificate copy = *certificate;
    if (copy.leaf) {
        X509_up_ref(copy.leaf);
        EVP_PKEY_up_ref(copy.key);
        copy.chain = X509_chain_up_ref(copy.chain);
    }
    return copy;
}

void certificate_free(Certificate *certificate)
{
    X509_free(certificate->leaf);
    sk_X509_pop_free(certificate->chain, X509_free);
    EVP_PKEY_free(certificate->key);
    *certificate = (Certificate){0};
}

bool certificate_is_due(const Certificate *certificate, int64_t now_ms)
{
    return now_ms >= certificate->ends_ms - (certificate->ends_ms - certificate->begins_ms) / 3;
}

bool certificate_names(const Certificate *certificate, const char *host)
{
    return X509_check_ip_asc(certificate->leaf, host, 0) == 1 ||
           X509_check_host(certificate->leaf, host, 0, X509_CHECK_FLAG_NEVER_CHECK_SUBJECT, NULL) ==
               1;
}

void certificate_pin(const Certificate *certificate, uint8_t pin[PIN_BYTES])
{
    uint8_t *der = NULL;
    int size = i2d_X509_PUBKEY(X509_get_X509_PUBKEY(certificate->leaf), &der);
    SHA256(der, size > 0 ? size : 0, pin);
    OPENSSL_free(der);
}
