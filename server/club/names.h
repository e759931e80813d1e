/* Names that people choose: for riders, courses and events. */
#pragma once

#include "common/base/error.h"
#include "server/records/name_key.h"

#include <stddef.h>

/* Copies a name, composed and without its outer and doubled blanks. `what` is "a rider's name" or
 * the like; `out` needs four bytes for each of `length_max` characters, and one more. */
bool name_tidy(char *out, size_t length_max, const char *typed, const char *what, Error *err);
/* The folded key is Unicode's NFKC_Casefold: it is equal for names that differ only in case,
 * blanks, invisible characters or the way in which a letter is encoded. */
NameKey name_key(const char *name);
const char *name_unicode_version(void);
