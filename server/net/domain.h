/* A CA's certificate for the club's domain: when to ask for one, and by which port. The CA
 * certifies the server's own key, so pins stay true. */
#pragma once

#include "server/net/certificate.h"

#define LETS_ENCRYPT_URL "https://acme-v02.api.letsencrypt.org/directory"

typedef struct {
    char name[HOST_SIZE];      /* empty for none */
    const char *email;         /* may be NULL */
    const char *directory_url; /* the CA's */
    int http_port, tls_port;   /* where its checks of ports 80 and 443 arrive; 0 for never */
} DomainSettings;

/* Sets the name from what was typed, and checks the rest. */
bool domain_settings_complete(DomainSettings *settings, const char *name, Error *err);

typedef struct Domain Domain;

typedef struct {
    const DomainSettings *settings; /* borrowed, as are the texts and the key */
    const char *certificate_path, *work_folder;
    const char *listen_host;
    int own_ports[2]; /* those that lead to the server itself */
    EVP_PKEY *key;
    int cancel; /* a descriptor that becomes readable when the server stops */
} DomainOptions;

/* Asks no CA. Fails if there is neither a certificate nor a lego to get one. */
Domain *domain_open(const DomainOptions *options, Error *err);
void domain_close(Domain *domain);
/* Asks the CA if it is time to, which may take minutes. True if there is a new certificate. */
bool domain_tend(Domain *domain);
/* All zero until there is one. */
const Certificate *domain_certificate(const Domain *domain);
/* Whether the last attempt failed. */
bool domain_is_failing(const Domain *domain);
