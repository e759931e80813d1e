#include "common/base/text.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

enum {
    NEXT_LINE = 0x85,
    ARABIC_LETTER_MARK = 0x061C,
    LEFT_TO_RIGHT_MARK = 0x200E,
    RIGHT_TO_LEFT_MARK = 0x200F,
    LINE_SEPARATOR = 0x2028,
    PARAGRAPH_SEPARATOR = 0x2029,
    BYTE_ORDER_MARK = 0xFEFF,
};

static bool is_line_break(uint32_t code_point)
{
    return (code_point >= '\t' && code_point <= '\r') || code_point == NEXT_LINE ||
           code_point == LINE_SEPARATOR || code_point == PARAGRAPH_SEPARATOR;
}

/* Control codes, and whatever changes the direction of writing. Not all of Unicode's invisible
 * "format" characters, because Persian names and emoji need its joiners. */
static bool is_steering(uint32_t code_point)
{
    const utf8proc_property_t *property = utf8proc_get_property((int32_t)code_point);
    int direction = property->bidi_class;
    bool embeds = direction == UTF8PROC_BIDI_CLASS_LRE || direction == UTF8PROC_BIDI_CLASS_RLE;
    bool overrides = direction == UTF8PROC_BIDI_CLASS_LRO || direction == UTF8PROC_BIDI_CLASS_RLO;
    bool isolates = direction >= UTF8PROC_BIDI_CLASS_LRI && direction <= UTF8PROC_BIDI_CLASS_PDI;
    return property->category == UTF8PROC_CATEGORY_CC || is_line_break(code_point) || embeds ||
           overrides || isolates || direction == UTF8PROC_BIDI_CLASS_PDF ||
           code_point == LEFT_TO_RIGHT_MARK || code_point == RIGHT_TO_LEFT_MARK ||
           code_point == ARABIC_LETTER_MARK || code_point == BYTE_ORDER_MARK;
}

uint32_t text_next(const char **cursor)
{
    if (!**cursor)
        return 0;
    int32_t code_point;
    utf8proc_ssize_t size = utf8proc_iterate((const uint8_t *)*cursor, -1, &code_point);
    *cursor += size > 0 ? size : 1;
    return size > 0 ? (uint32_t)code_point : TEXT_REPLACEMENT;
}

size_t text_encode(uint32_t code_point, char out[TEXT_CODE_POINT_SIZE])
{
    return (size_t)utf8proc_encode_char((int32_t)code_point, (uint8_t *)out);
}

bool text_is_utf8(const char *text, size_t size)
{
    const uint8_t *at = (const uint8_t *)text, *end = at + size;
    int32_t code_point;
    /* A route is up to 100 MB of ASCII, which is not worth a call for each byte. */
    for (utf8proc_ssize_t used; at < end; at += used)
        if ((used = *at < 0x80 ? 1 : utf8proc_iterate(at, end - at, &code_point)) < 0)
            return false;
    return true;
}

bool text_is_clean(const char *text)
{
    if (!text_is_utf8(text, strlen(text)))
        return false;
    for (uint32_t code_point; (code_point = text_next(&text));)
        if (is_steering(code_point))
            return false;
    return true;
}

size_t text_length(const char *text)
{
    size_t length = 0;
    while (text_next(&text))
        length++;
    return length;
}

size_t text_columns(const char *text)
{
    size_t columns = 0;
    for (uint32_t code_point; (code_point = text_next(&text));)
        columns += utf8proc_charwidth((int32_t)code_point);
    return columns;
}

/* Removes the half of a code point that cutting `text` at `length` may have left. */
static void end_on_code_point(char *text, size_t length)
{
    size_t lead = length;
    while (lead > 0 && length - lead < TEXT_CODE_POINT_SIZE && (text[--lead] & 0xC0) == 0x80)
        continue;
    text[text_is_utf8(text + lead, length - lead) ? length : lead] = '\0';
}

char *text_copy(char *out, size_t size, const char *text)
{
    size_t length = strnlen(text, size);
    memmove(out, text, length < size ? length + 1 : size);
    if (length == size)
        end_on_code_point(out, size - 1);
    return out;
}

char *text_format(char *out, size_t size, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(out, size, format, arguments);
    va_end(arguments);
    if (length > 0 && (size_t)length >= size)
        end_on_code_point(out, size - 1);
    return out;
}

char *text_copy_clean(char *out, size_t size, const char *text)
{
    size_t length = 0;
    for (uint32_t code_point; (code_point = text_next(&text));) {
        if (is_steering(code_point))
            code_point = is_line_break(code_point) ? ' ' : TEXT_REPLACEMENT;
        char bytes[TEXT_CODE_POINT_SIZE];
        size_t count = text_encode(code_point, bytes);
        if (length + count >= size)
            break;
        memcpy(out + length, bytes, count);
        length += count;
    }
    out[length] = '\0';
    return out;
}

bool text_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static bool only_blanks(const char *text)
{
    while (isspace((unsigned char)*text))
        text++;
    return !*text;
}

bool text_to_number(const char *text, double *out)
{
    char *end;
    double value = strtod(text, &end);
    if (end == text || !only_blanks(end) || !isfinite(value) || strpbrk(text, "xX"))
        return false;
    *out = value;
    return true;
}

bool text_to_integer(const char *text, int64_t *out)
{
    char *end;
    errno = 0;
    long long value = strtoll(text, &end, 10);
    if (end == text || !only_blanks(end) || errno == ERANGE)
        return false;
    *out = value;
    return true;
}

char *text_from_bytes(char *out, const uint8_t *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        text_format(out + 2 * i, 3, "%02x", bytes[i]);
    out[2 * count] = '\0';
    return out;
}

bool text_to_bytes(const char *hex, uint8_t *out, size_t count)
{
    if (strlen(hex) != 2 * count || strspn(hex, "0123456789abcdefABCDEF") != 2 * count)
        return false;
    for (size_t i = 0; i < count; i++)
        out[i] = (uint8_t)strtoul((char[]){hex[2 * i], hex[2 * i + 1], '\0'}, NULL, 16);
    return true;
}
