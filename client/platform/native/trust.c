/* Checks a server's certificate against a pin, or against the system's CAs and the host name. */
#include "client/platform/native/trust.h"

#include <openssl/sha.h>
#include <openssl/x509v3.h>
#include <string.h>

static bool key_matches(X509 *certificate, const uint8_t pin[PIN_BYTES])
{
    unsigned char *key = NULL;
    int size = i2d_X509_PUBKEY(X509_get_X509_PUBKEY(certificate), &key);
    uint8_t digest[SHA256_DIGEST_LENGTH];
    bool matches = size > 0 && SHA256(key, size, digest) && memcmp(digest, pin, PIN_BYTES) == 0;
    OPENSSL_free(key);
    return matches;
}

static bool check_pin(X509_STORE_CTX *chain, const ServerAddress *address, Error *err)
{
    if (key_matches(X509_STORE_CTX_get0_cert(chain), address->pin))
        return true;
    X509_STORE_CTX_set_error(chain, X509_V_ERR_CERT_REJECTED);
    return error_set(err, ERR_DENIED,
                     "the key of %s does not match the pin in its address, so it may be another "
                     "server; ask the organiser for the current link",
                     address->host);
}

static bool check_chain(X509_STORE_CTX *chain, const ServerAddress *address, Error *err)
{
    X509_VERIFY_PARAM *rules = X509_STORE_CTX_get0_param(chain);
    X509_VERIFY_PARAM_set_hostflags(rules, X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS);
    bool named = X509_VERIFY_PARAM_set1_ip_asc(rules, address->host) ||
                 X509_VERIFY_PARAM_set1_host(rules, address->host, 0);
    /* libwebsockets' own callback can forgive faults; OpenSSL's verdict alone counts here. */
    if (named && X509_verify_cert(chain) == 1 && X509_STORE_CTX_get_error(chain) == X509_V_OK)
        return true;

    int fault = X509_STORE_CTX_get_error(chain);
    if (fault == X509_V_ERR_DEPTH_ZERO_SELF_SIGNED_CERT ||
        fault == X509_V_ERR_SELF_SIGNED_CERT_IN_CHAIN)
        return error_set(err, ERR_DENIED,
                         "%s made its own certificate, so its address needs the pin; use the "
                         "whole link, with ?pin=",
                         address->host);
    return error_set(err, ERR_DENIED, "the certificate of %s cannot be trusted: %s", address->host,
                     X509_verify_cert_error_string(fault));
}

bool trust_check(X509_STORE_CTX *chain, const ServerAddress *address, Error *err)
{
    return address->pinned ? check_pin(chain, address, err) : check_chain(chain, address, err);
}
