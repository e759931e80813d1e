#include "common/base/error.h"

#include "common/base/text.h"

#include <stdarg.h>
#include <stdio.h>

bool error_set(Error *err, ErrorCode code, const char *format, ...)
{
    if (!err)
        return false;
    char message[2 * ERROR_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    err->code = code;
    text_copy_clean(err->message, sizeof err->message, message);
    return false;
}

bool error_prefix(Error *err, const char *format, ...)
{
    if (!err)
        return false;
    char context[2 * ERROR_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(context, sizeof context, format, arguments);
    va_end(arguments);

    /* A long path loses its front, so that it never crowds out the cause. */
    const char *tail = context;
    for (size_t length = text_length(context); length > ERROR_MESSAGE_SIZE / 2; length--)
        text_next(&tail);
    return error_set(err, err->code, "%s%s: %s", tail == context ? "" : "…", tail, err->message);
}
