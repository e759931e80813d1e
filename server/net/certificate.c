#include "server/net/certificate.h"

#include "common/base/file.h"
#include "common/base/log.h"
#include "common/base/random.h"

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/x509.h>
#include <sys/stat.h>

enum { LIFE_DAYS = 100 * 365, PEM_MAX_BYTES = 1000 * 1000 };

static X509 *sign_own_certificate(EVP_PKEY *key)
{
    X509 *certificate = X509_new();
    X509_NAME *name = certificate ? X509_get_subject_name(certificate) : NULL;
    if (name && X509_set_version(certificate, X509_VERSION_3) &&
        ASN1_INTEGER_set_uint64(X509_get_serialNumber(certificate), random_fresh_seed()) &&
        X509_time_adj_ex(X509_getm_notBefore(certificate), -1, 0, NULL) &&
        X509_time_adj_ex(X509_getm_notAfter(certificate), LIFE_DAYS, 0, NULL) &&
        X509_NAME_add_entry_by_txt(name, "CN", MBSTRING_ASC, (const uint8_t *)"Paceline server", -1,
                                   -1, 0) &&
        X509_set_issuer_name(certificate, name) && X509_set_pubkey(certificate, key) &&
        X509_sign(certificate, key, EVP_sha256()))
        return certificate;
    X509_free(certificate);
    return NULL;
}

static bool create(const char *path, Error *err)
{
    EVP_PKEY *key = EVP_EC_gen("P-256");
    X509 *certificate = key ? sign_own_certificate(key) : NULL;
    BIO *pem = BIO_new(BIO_s_secmem());
    char *text = NULL;
    long size = certificate && pem && PEM_write_bio_X509(pem, certificate) &&
                        PEM_write_bio_PrivateKey(pem, key, NULL, NULL, 0, NULL, NULL)
                    ? BIO_get_mem_data(pem, &text)
                    : 0;
    bool ok = size > 0 ? file_replace(path, text, size, 0600, err)
                       : error_set(err, ERR_IO, "OpenSSL could not make a TLS key");
    BIO_free(pem);
    X509_free(certificate);
    EVP_PKEY_free(key);
    return ok;
}

/* Gives the X509, or else the EVP_PKEY, in a file. */
static void *read_pem(const char *path, bool certificate, Error *err)
{
    Buffer text = {0};
    if (!file_read(path, PEM_MAX_BYTES, &text, err))
        return NULL;
    BIO *pem = BIO_new_mem_buf(text.data, (int)text.size);
    /* The empty passphrase keeps OpenSSL from asking for one. */
    void *found = certificate ? (void *)PEM_read_bio_X509(pem, NULL, NULL, "")
                              : (void *)PEM_read_bio_PrivateKey(pem, NULL, NULL, "");
    BIO_free(pem);
    buffer_free(&text);
    if (!found)
        error_set(err, ERR_MALFORMED, "%s has no %s in PEM form", path,
                  certificate ? "certificate" : "unencrypted private key");
    return found;
}

static bool check_and_pin(const char *certificate_path, const char *key_path,
                          uint8_t pin[PIN_BYTES], Error *err)
{
    X509 *certificate = read_pem(certificate_path, true, err);
    EVP_PKEY *key = certificate ? read_pem(key_path, false, err) : NULL;
    bool ok = key && (X509_check_private_key(certificate, key) == 1 ||
                      error_set(err, ERR_MALFORMED, "the key in %s is not the certificate's in %s",
                                key_path, certificate_path));
    uint8_t *der = NULL;
    int size = ok ? i2d_X509_PUBKEY(X509_get_X509_PUBKEY(certificate), &der) : 0;
    if (size > 0)
        SHA256(der, size, pin);
    OPENSSL_free(der);
    EVP_PKEY_free(key);
    X509_free(certificate);
    return ok;
}

bool certificate_ensure(const char *path, uint8_t pin[PIN_BYTES], Error *err)
{
    return (file_exists(path) || create(path, err)) && check_and_pin(path, path, pin, err);
}

bool certificate_check(const char *certificate_path, const char *key_path, Error *err)
{
    uint8_t pin[PIN_BYTES];
    return check_and_pin(certificate_path, key_path, pin, err);
}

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
    /* A failed load would leave the context with a key and a certificate that do not match, so it
     * is tried on a spare context first. */
    Error err = {ERR_MALFORMED, "OpenSSL refuses it"};
    SSL_CTX *trial = SSL_CTX_new(TLS_server_method());
    if (certificate_check(renewal->certificate_path, renewal->key_path, &err) && trial &&
        load(trial, renewal) && load(renewal->tls, renewal))
        log_info("now using the renewed certificate in %s", renewal->certificate_path);
    else
        log_warning("keeping the old certificate: %s", err.message);
    SSL_CTX_free(trial);
    ERR_clear_error();
}
