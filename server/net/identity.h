/* The server's TLS key and certificate. */
#pragma once

#include "proto/address.h"

/* Makes a key and a certificate of its own in one PEM file, unless that exists, and gives the
 * pin of the key. A damaged file is refused and kept: a new key would void every rider's link. */
bool identity_ensure(const char *path, uint8_t pin[PIN_BYTES], Error *err);
/* For a certificate from a CA: whether both files can be read and belong together. */
bool identity_check(const char *certificate_path, const char *key_path, Error *err);
