/* UTF-8 text and numbers written as text. The programs never call setlocale, so numbers always
 * use a decimal point. */
#pragma once

#include "common/base/error.h"

#include <stddef.h>
#include <stdint.h>

enum { TEXT_REPLACEMENT = 0xFFFD, TEXT_CODE_POINT_SIZE = 4 };

/* Decodes one code point and advances. Gives 0 at the end and TEXT_REPLACEMENT for a bad byte. */
uint32_t text_next(const char **cursor);
/* Returns the number of bytes written; adds no terminator. */
size_t text_encode(uint32_t code_point, char out[TEXT_CODE_POINT_SIZE]);
bool text_is_utf8(const char *text, size_t size);
/* Valid UTF-8 with nothing that could steer a terminal or reorder the text around it. */
bool text_is_clean(const char *text);
size_t text_length(const char *text);  /* in code points */
size_t text_columns(const char *text); /* in terminal cells */

/* These always terminate, never cut a code point in half, and return `out`. */
char *text_copy(char *out, size_t size, const char *text);
char *text_format(char *out, size_t size, const char *format, ...) PRINTF_LIKE(3, 4);
/* For text from files and the network: unclean characters become blanks or U+FFFD. */
char *text_copy_clean(char *out, size_t size, const char *text);

bool text_starts_with(const char *text, const char *prefix);
/* The whole text, blanks around it aside, must be one finite decimal number. */
bool text_to_number(const char *text, double *out);
bool text_to_integer(const char *text, int64_t *out);
/* Hex, two digits a byte: `out` needs room for 2 * count + 1, and `hex` must be exactly that. */
char *text_from_bytes(char *out, const uint8_t *bytes, size_t count);
bool text_to_bytes(const char *hex, uint8_t *out, size_t count);
