/* Names that people choose: for riders, courses and events. */
#pragma once

#include "common/base/error.h"

#include <stddef.h>

enum { NAME_KEY_SIZE = 512 };

/* Copies a name without its outer and doubled blanks. `what` is "a rider's name" or the like;
 * `out` needs four bytes for each of `length_max` characters, and one more. */
bool name_tidy(char *out, size_t length_max, const char *typed, const char *what, Error *err);
/* Equal for names that differ only in case, blanks or invisible characters. Returns `out`. */
char *name_key(char out[NAME_KEY_SIZE], const char *name);
