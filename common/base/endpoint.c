#include "common/base/endpoint.h"

#include "common/base/text.h"

#include <ctype.h>
#include <string.h>

static size_t host_length(const char *text, bool bracketed)
{
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) ||
           (text[length] && strchr(bracketed ? ":.%" : ".-_", text[length])))
        length++;
    return length;
}

bool endpoint_parse(const char *text, char *host, size_t host_size, int *port, Error *err)
{
    bool bracketed = *text == '[';
    const char *start = text + bracketed;
    size_t length = host_length(start, bracketed);
    const char *rest = start + length;
    bool closed = !bracketed || *rest == ']';
    rest += bracketed && closed;
    if (length == 0 || length >= host_size || !closed || (*rest && *rest != ':'))
        return error_set(err, ERR_MALFORMED, "\"%s\" is not HOST:PORT", text);

    int64_t number = *port;
    if (*rest && !(text_to_integer(rest + 1, &number) && number >= 0 && number <= UINT16_MAX))
        return error_set(err, ERR_RANGE, "the port in \"%s\" must be a number from 0 to 65535",
                         text);
    text_copy(host, length + 1, start);
    *port = (int)number;
    return true;
}
