#include "common/base/text.h"

#include "common/base/memory.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    uint32_t first, last;
} CodeRange;

static const CodeRange line_breaks[] = {{'\t', '\r'}, {0x85, 0x85}, {0x2028, 0x2029}};
/* Control codes, and the marks that change the direction of writing. */
static const CodeRange steering[] = {{0x00, 0x1F},     {0x7F, 0x9F},     {0x061C, 0x061C},
                                     {0x200E, 0x200F}, {0x2028, 0x202E}, {0x2066, 0x2069},
                                     {0xFEFF, 0xFEFF}};
static const CodeRange zero_width[] = {
    {0x0300, 0x036F}, {0x200B, 0x200D}, {0x2060, 0x2064}, {0x20D0, 0x20FF}, {0xFE00, 0xFE0F}};
static const CodeRange double_width[] = {{0x1100, 0x115F}, {0x2E80, 0xA4CF},   {0xAC00, 0xD7A3},
                                         {0xF900, 0xFAFF}, {0xFE30, 0xFE6F},   {0xFF00, 0xFF60},
                                         {0xFFE0, 0xFFE6}, {0x1F300, 0x1FAFF}, {0x20000, 0x3FFFD}};

#define IS_IN(code_point, ranges) is_in(code_point, ranges, COUNT_OF(ranges))

static bool is_in(uint32_t code_point, const CodeRange *ranges, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (code_point >= ranges[i].first && code_point <= ranges[i].last)
            return true;
    return false;
}

/* Returns the bytes used, or 0 when they are not UTF-8. A terminator ends a sequence early. */
static size_t decode(const char *text, size_t available, uint32_t *code_point)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    uint8_t lead = (uint8_t)text[0];
    size_t size = lead < 0x80 ? 1 : lead < 0xC0 ? 0 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    if (size == 0 || size > available || lead > 0xF4)
        return 0;
    uint32_t value = size == 1 ? lead : lead & (0x7FU >> size);
    for (size_t i = 1; i < size; i++) {
        if ((text[i] & 0xC0) != 0x80)
            return 0;
        value = value << 6 | (text[i] & 0x3F);
    }
    if (value < smallest[size] || value > 0x10FFFF || (value >= 0xD800 && value <= 0xDFFF))
        return 0;
    *code_point = value;
    return size;
}

uint32_t text_next(const char **cursor)
{
    if (!**cursor)
        return 0;
    uint32_t code_point = TEXT_REPLACEMENT;
    size_t size = decode(*cursor, TEXT_CODE_POINT_SIZE, &code_point);
    *cursor += size ? size : 1;
    return code_point;
}

size_t text_encode(uint32_t code_point, char out[TEXT_CODE_POINT_SIZE])
{
    static const uint8_t lead[] = {0, 0, 0xC0, 0xE0, 0xF0};
    size_t size = code_point < 0x80 ? 1 : code_point < 0x800 ? 2 : code_point < 0x10000 ? 3 : 4;
    for (size_t i = size - 1; i > 0; i--, code_point >>= 6)
        out[i] = (char)(0x80 | (code_point & 0x3F));
    out[0] = (char)(lead[size] | code_point);
    return size;
}

bool text_is_utf8(const char *text, size_t size)
{
    uint32_t code_point;
    for (size_t at = 0, used; at < size; at += used)
        if ((used = decode(text + at, size - at, &code_point)) == 0)
            return false;
    return true;
}

bool text_is_clean(const char *text)
{
    if (!text_is_utf8(text, strlen(text)))
        return false;
    for (uint32_t code_point; (code_point = text_next(&text));)
        if (IS_IN(code_point, steering))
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
        columns += IS_IN(code_point, zero_width) ? 0 : IS_IN(code_point, double_width) ? 2 : 1;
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
        if (IS_IN(code_point, steering))
            code_point = IS_IN(code_point, line_breaks) ? ' ' : TEXT_REPLACEMENT;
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
