/* Chooses an encoding by fixed rules, and has iconv convert from it. uchardet and ICU guess from
 * the letters instead: both misread some Western names, and neither heeds an XML declaration. */
#include "common/formats/charset.h"

#include "common/base/text.h"

#include <errno.h>
#include <iconv.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
#define REPLACEMENT "\xEF\xBF\xBD"

enum { DECLARATION_SIZE = 200, CHUNK_SIZE = 16384 };

/* False if this system does not know the encoding. */
static bool convert(const char *encoding, const char *text, size_t size, Buffer *out)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return false;
    char *in = (char *)text;
    while (size > 0) {
        char chunk[CHUNK_SIZE], *end = chunk;
        size_t room = sizeof chunk;
        bool stuck = iconv(converter, &in, &size, &end, &room) == (size_t)-1 && errno != E2BIG;
        buffer_append(out, chunk, end - chunk);
        if (stuck && size > 0) {
            size_t unit = size >= 2 && text_starts_with(encoding, "UTF-16") ? 2 : 1;
            buffer_append(out, REPLACEMENT, strlen(REPLACEMENT));
            in += unit;
            size -= unit;
        }
    }
    iconv_close(converter);
    return true;
}

/* False unless the declaration names an encoding that may be true of bytes that are not UTF-8. */
static bool convert_as_declared(const char *text, size_t size, Buffer *out)
{
    char head[DECLARATION_SIZE] = "", encoding[41];
    memcpy(head, text, size < sizeof head ? size : sizeof head - 1);
    const char *attribute = strstr(head, "encoding");
    if (!attribute || sscanf(attribute, "encoding = %*1[\"']%40[-_A-Za-z0-9]", encoding) != 1)
        return false;
    /* What calls itself Latin-1 or ASCII is in practice their superset, Windows-1252. */
    if (strncasecmp(encoding, "UTF", 3) == 0 || strcasecmp(encoding, "ISO-8859-1") == 0 ||
        strcasestr(encoding, "ASCII"))
        return false;
    return convert(encoding, text, size, out);
}

static bool convert_utf16(const char *text, size_t size, Buffer *out)
{
    if (size < 2)
        return false;
    if (memcmp(text, "\xFF\xFE", 2) == 0)
        return convert("UTF-16LE", text + 2, size - 2, out);
    if (memcmp(text, "\xFE\xFF", 2) == 0)
        return convert("UTF-16BE", text + 2, size - 2, out);
    return !text[0] != !text[1] && convert(text[0] ? "UTF-16LE" : "UTF-16BE", text, size, out);
}

Reader charset_view_utf8(const void *data, size_t size, Buffer *converted)
{
    const char *text = data;
    if (convert_utf16(text, size, converted))
        return reader_over(converted->data, converted->size);
    while (size >= 3 && memcmp(text, BYTE_ORDER_MARK, 3) == 0) {
        text += 3;
        size -= 3;
    }
    if (size == 0 || text_is_utf8(text, strnlen(text, size)) ||
        !(convert_as_declared(text, size, converted) ||
          convert("WINDOWS-1252", text, size, converted)))
        return reader_over(text, size);
    return reader_over(converted->data, converted->size);
}

void charset_to_utf8(const void *data, size_t size, Buffer *out)
{
    Reader text = charset_view_utf8(data, size, out);
    if (text.data != out->data)
        buffer_append(out, text.data, text.size);
}
