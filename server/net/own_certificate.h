/* The certificate that a server makes for itself. Its key never changes, as links hold its pin.
 *
 * Phones can only be told to trust an authority, and want a short life of what it signs. So the
 * club has an authority of its own, which outlasts renewals. Its name constraints keep it from
 * vouching for anything but this server and private networks.
 *
 * One PEM file holds the certificate, the authority's, the key and the authority's key. */
#pragma once

#include "server/net/certificate.h"

enum { OWN_NAMES_MAX = 32 };

typedef struct {
    char hosts[OWN_NAMES_MAX][HOST_SIZE];
    int count;
} OwnNames;

/* Passes over a host that no certificate can name. */
void own_names_add(OwnNames *names, const char *host);
/* This machine's .local name and private IPv4 addresses. */
void own_names_add_local(OwnNames *names);

/* Makes the file if it is missing. A damaged one is refused and kept: a new key would void every
 * rider's link. */
bool own_certificate_open(Certificate *out, const char *path, const OwnNames *names, Error *err);
bool own_certificate_is_stale(const Certificate *certificate, const OwnNames *names);
/* Signs the key of `old` anew, and replaces the file. */
bool own_certificate_reissue(Certificate *out, const Certificate *old, const char *path,
                             const OwnNames *names, Error *err);
/* Borrowed. NULL for a certificate from before there was one. */
X509 *own_certificate_authority(const Certificate *certificate);
