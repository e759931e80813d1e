/* Text files in whatever encoding they were saved. */
#pragma once

#include "common/base/bytes.h"

/* Appends the text to `out` as UTF-8 with no byte order mark. The bytes count for more than an
 * XML declaration, which editors leave as it was; bytes that mean nothing become U+FFFD. */
void charset_to_utf8(const void *data, size_t size, Buffer *out);
