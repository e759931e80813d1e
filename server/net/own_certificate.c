#include "server/net/own_certificate.h"

#include "common/base/clock.h"
#include "common/base/file.h"
#include "common/base/log.h"
#include "common/base/memory.h"
#include "common/base/random.h"
#include "common/base/text.h"

#include <arpa/inet.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/x509v3.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

/* Apple takes up to 825 days from an authority that the user added, and 398 from any other. */
enum { LIFE_DAYS = 396, AUTHORITY_LIFE_DAYS = 20 * 365 };
enum { NAME_LIST_SIZE = (OWN_NAMES_MAX + 1) * (HOST_SIZE + 64) };

/* With these, a new address from the router needs no new authority on every phone. */
#define PRIVATE_NETWORKS                                                                           \
    "permitted;DNS:localhost,permitted;DNS:local,permitted;IP:127.0.0.0/255.0.0.0,"                \
    "permitted;IP:10.0.0.0/255.0.0.0,permitted;IP:172.16.0.0/255.240.0.0,"                         \
    "permitted;IP:192.168.0.0/255.255.0.0"

/* ---- Names ---- */

static int family_of(const char *host)
{
    struct in6_addr bytes;
    return inet_pton(AF_INET, host, &bytes) == 1    ? AF_INET
           : inet_pton(AF_INET6, host, &bytes) == 1 ? AF_INET6
                                                    : AF_UNSPEC;
}

void own_names_add(OwnNames *names, const char *host)
{
    char name[HOST_SIZE];
    text_copy(name, sizeof name, host);
    size_t length = strcspn(name, "%"); /* an IPv6 address's interface */
    length -= length > 0 && name[length - 1] == '.';
    name[length] = '\0';
    bool is_a_name = length > 0 && name[0] != '.' && !strstr(name, "..") &&
                     strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                  "0123456789-.") == length;
    for (int i = 0; i < names->count; i++)
        if (!strcasecmp(names->hosts[i], name))
            return;
    if (names->count < OWN_NAMES_MAX && (is_a_name || family_of(name) != AF_UNSPEC))
        text_copy(names->hosts[names->count++], HOST_SIZE, name);
}

static bool is_private(struct in_addr address)
{
    uint32_t bits = ntohl(address.s_addr);
    return bits >> 24 == 10 || bits >> 20 == 0xAC1 || bits >> 16 == 0xC0A8;
}

void own_names_add_local(OwnNames *names)
{
    char machine[HOST_SIZE] = "", host[HOST_SIZE];
    gethostname(machine, sizeof machine - 1);
    own_names_add(
        names, text_format(host, sizeof host, "%.*s.local", (int)strcspn(machine, "."), machine));
    struct ifaddrs *interfaces;
    if (getifaddrs(&interfaces) != 0)
        return;
    for (const struct ifaddrs *one = interfaces; one; one = one->ifa_next) {
        const struct sockaddr_in *v4 = (const void *)one->ifa_addr;
        if (v4 && v4->sin_family == AF_INET && one->ifa_flags & IFF_UP && is_private(v4->sin_addr))
            own_names_add(names, inet_ntop(AF_INET, &v4->sin_addr, host, sizeof host));
    }
    freeifaddrs(interfaces);
}

/* Appends them as OpenSSL's configuration writes alternative names, or else name constraints. */
static char *list_names(char list[NAME_LIST_SIZE], const OwnNames *names, bool as_constraints)
{
    for (int i = 0; i < names->count; i++) {
        int family = family_of(names->hosts[i]);
        const char *mask = !as_constraints || family == AF_UNSPEC ? ""
                           : family == AF_INET                    ? "/255.255.255.255"
                                               : "/ffff:ffff:ffff:ffff:ffff:ffff:ffff:ffff";
        size_t used = strlen(list);
        text_format(list + used, NAME_LIST_SIZE - used, "%s%s%s%s%s", used ? "," : "",
                    as_constraints ? "permitted;" : "",
                    family == AF_UNSPEC ? "DNS:" : "IP:", names->hosts[i], mask);
    }
    return list;
}

/* ---- Signing ---- */

typedef struct {
    const char *name;
    EVP_PKEY *key;
    int life_days;
    struct {
        int id;
        const char *value;
    } extensions[6];
} Subject;

/* With no issuer, it signs itself. */
static X509 *sign(const Subject *subject, X509 *issuer, EVP_PKEY *issuer_key)
{
    X509 *made = X509_new();
    time_t now = clock_unix_ms() / 1000;
    bool ok = made && X509_set_version(made, X509_VERSION_3) &&
              ASN1_INTEGER_set_uint64(X509_get_serialNumber(made), random_fresh_seed()) &&
              X509_time_adj_ex(X509_getm_notBefore(made), -1, 0, &now) &&
              X509_time_adj_ex(X509_getm_notAfter(made), subject->life_days, 0, &now) &&
              X509_NAME_add_entry_by_txt(X509_get_subject_name(made), "CN", MBSTRING_ASC,
                                         (const uint8_t *)subject->name, -1, -1, 0) &&
              X509_set_issuer_name(made, X509_get_subject_name(issuer ? issuer : made)) &&
              X509_set_pubkey(made, subject->key);
    X509V3_CTX context = {0};
    X509V3_set_ctx(&context, issuer ? issuer : made, made, NULL, NULL, 0);
    for (size_t i = 0; ok && i < COUNT_OF(subject->extensions) && subject->extensions[i].id; i++) {
        X509_EXTENSION *extension = X509V3_EXT_nconf_nid(NULL, &context, subject->extensions[i].id,
                                                         subject->extensions[i].value);
        ok = extension && X509_add_ext(made, extension, -1);
        X509_EXTENSION_free(extension);
    }
    if (ok && X509_sign(made, issuer_key, EVP_sha256()))
        return made;
    X509_free(made);
    return NULL;
}

static X509 *sign_authority(EVP_PKEY *key, const OwnNames *names)
{
    /* A phone lists its authorities by name, and its owner may ride with two clubs. */
    char name[64], constraints[NAME_LIST_SIZE] = "critical," PRIVATE_NETWORKS;
    text_format(name, sizeof name, "Paceline club %08x", (unsigned)random_fresh_seed());
    return sign(&(Subject){name,
                           key,
                           AUTHORITY_LIFE_DAYS,
                           {{NID_basic_constraints, "critical,CA:TRUE,pathlen:0"},
                            {NID_key_usage, "critical,keyCertSign"},
                            {NID_ext_key_usage, "serverAuth"},
                            {NID_subject_key_identifier, "hash"},
                            {NID_name_constraints, list_names(constraints, names, true)}}},
                NULL, key);
}

static X509 *sign_leaf(EVP_PKEY *key, const OwnNames *names, X509 *authority,
                       EVP_PKEY *authority_key)
{
    char alternatives[NAME_LIST_SIZE] = "";
    return sign(&(Subject){"Paceline server",
                           key,
                           LIFE_DAYS,
                           {{NID_basic_constraints, "critical,CA:FALSE"},
                            {NID_key_usage, "critical,digitalSignature"},
                            {NID_ext_key_usage, "serverAuth"},
                            {NID_subject_key_identifier, "hash"},
                            {NID_authority_key_identifier, "keyid"},
                            {NID_subject_alt_name, list_names(alternatives, names, false)}}},
                authority, authority_key);
}

/* For all of the leaf's names, and all of its life. */
static bool vouches_for(X509 *authority, X509 *leaf)
{
    X509_STORE *trusted = X509_STORE_new();
    X509_STORE_CTX *check = X509_STORE_CTX_new();
    bool ok = trusted && check && X509_STORE_add_cert(trusted, authority) &&
              X509_STORE_set_flags(trusted, X509_V_FLAG_NO_CHECK_TIME) &&
              X509_STORE_CTX_init(check, trusted, leaf, NULL) && X509_verify_cert(check) == 1;
    X509_STORE_CTX_free(check);
    X509_STORE_free(trusted);
    time_t now = clock_unix_ms() / 1000;
    return ok && X509_cmp_time(X509_get0_notBefore(authority), &now) < 0 &&
           ASN1_TIME_compare(X509_get0_notAfter(authority), X509_get0_notAfter(leaf)) >= 0;
}

/* ---- The file ---- */

typedef struct {
    X509 *leaf, *authority;
    EVP_PKEY *key, *authority_key;
} Parts;

static bool save(Certificate *out, const Parts *parts, const char *path, Error *err)
{
    BIO *memory = BIO_new(BIO_s_secmem());
    char *text = NULL;
    long size =
        parts->leaf && memory && PEM_write_bio_X509(memory, parts->leaf) &&
                PEM_write_bio_X509(memory, parts->authority) &&
                PEM_write_bio_PrivateKey(memory, parts->key, NULL, NULL, 0, NULL, NULL) &&
                PEM_write_bio_PrivateKey(memory, parts->authority_key, NULL, NULL, 0, NULL, NULL)
            ? BIO_get_mem_data(memory, &text)
            : 0;
    *out = (Certificate){0};
    bool ok = size > 0 ? certificate_parse(out, &(Buffer){.data = (uint8_t *)text, .size = size},
                                           path, parts->key, err) &&
                             file_replace(path, text, size, 0600, err)
                       : error_set(err, ERR_IO, "OpenSSL could not make a certificate");
    if (!ok)
        certificate_free(out);
    BIO_free(memory);
    return ok;
}

/* Keeps the authority, which phones may hold, unless it cannot vouch for the new certificate. */
static bool issue(Certificate *out, Parts parts, const char *path, const OwnNames *names,
                  Error *err)
{
    if (parts.authority && parts.authority_key)
        parts.leaf = sign_leaf(parts.key, names, parts.authority, parts.authority_key);
    bool is_kept = parts.leaf && vouches_for(parts.authority, parts.leaf);
    bool is_replaced = !is_kept && parts.authority;
    if (!is_kept) {
        X509_free(parts.leaf);
        parts.authority_key = EVP_EC_gen("P-256");
        parts.authority = parts.authority_key ? sign_authority(parts.authority_key, names) : NULL;
        parts.leaf = parts.key && parts.authority
                         ? sign_leaf(parts.key, names, parts.authority, parts.authority_key)
                         : NULL;
    }
    bool ok = save(out, &parts, path, err);
    if (ok && is_replaced)
        log_warning("the club's authority could not vouch for the server as it is now, so there is "
                    "a new one, which phones must install again; links work as before");
    X509_free(parts.leaf);
    if (!is_kept) {
        X509_free(parts.authority);
        EVP_PKEY_free(parts.authority_key);
    }
    ERR_clear_error();
    return ok;
}

bool own_certificate_open(Certificate *out, const char *path, const OwnNames *names, Error *err)
{
    if (file_exists(path))
        return certificate_read(out, path, path, err);
    EVP_PKEY *key = EVP_EC_gen("P-256");
    bool ok = issue(out, (Parts){.key = key}, path, names, err);
    EVP_PKEY_free(key);
    return ok;
}

bool own_certificate_is_stale(const Certificate *certificate, const OwnNames *names)
{
    int64_t now_ms = clock_unix_ms();
    for (int i = 0; i < names->count; i++)
        if (!certificate_names(certificate, names->hosts[i]))
            return true;
    return !own_certificate_authority(certificate) || certificate_is_due(certificate, now_ms) ||
           now_ms < certificate->begins_ms;
}

bool own_certificate_reissue(Certificate *out, const Certificate *old, const char *path,
                             const OwnNames *names, Error *err)
{
    Buffer pem = {0};
    if (!file_read(path, PEM_MAX_BYTES, &pem, err))
        return false;
    EVP_PKEY *saved_key = pem_find_key(&pem, 0);
    Parts parts = {NULL, own_certificate_authority(old), old->key, pem_find_key(&pem, 1)};
    buffer_free(&pem);
    /* Somebody may have put another key there for the next start, and it may be the only copy. */
    bool ok = saved_key && EVP_PKEY_eq(saved_key, old->key) == 1
                  ? issue(out, parts, path, names, err)
                  : error_set(err, ERR_CONFLICT, "%s no longer holds the key in use", path);
    EVP_PKEY_free(saved_key);
    EVP_PKEY_free(parts.authority_key);
    return ok;
}

X509 *own_certificate_authority(const Certificate *certificate)
{
    return sk_X509_num(certificate->chain) > 0 ? sk_X509_value(certificate->chain, 0) : NULL;
}
