/* Text files in whatever encoding they were saved. */
#pragma once

#include "common/base/bytes.h"

/* Appends the text to `out` as UTF-8 with no byte order mark. The bytes count for more than an
 * XML declaration, which editors leave as it was; bytes that mean nothing become U+FFFD. */
void charset_to_utf8(const void *data, size_t size, Buffer *out);
/* The same without a copy of what is UTF-8 already: the text lies either in `data` or in
 * `converted`, which starts empty and is the caller's to free. */
Reader charset_view_utf8(const void *data, size_t size, Buffer *converted);
