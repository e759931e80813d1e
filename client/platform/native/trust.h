/* Whether a TLS server is the one that an address means. */
#pragma once

#include "proto/address.h"

#include <openssl/x509.h>

/* With a pin, only the key counts. Without, a CA must vouch for the host's name. */
bool trust_check(X509_STORE_CTX *chain, const ServerAddress *address, Error *err);
