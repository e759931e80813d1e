#include "common/base/log.h"

#include "common/base/text.h"

#include <stdarg.h>
#include <stdio.h>

enum { LINE_SIZE = 1024 };

PRINTF_LIKE(2, 0) static void log_line(const char *prefix, const char *format, va_list arguments)
{
    char raw[2 * LINE_SIZE], line[LINE_SIZE];
    vsnprintf(raw, sizeof raw, format, arguments);
    fprintf(stderr, "%s%s\n", prefix, text_copy_clean(line, sizeof line, raw));
}

void log_info(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    log_line("", format, arguments);
    va_end(arguments);
}

void log_warning(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    log_line("warning: ", format, arguments);
    va_end(arguments);
}

int log_failure(const Error *err)
{
    log_info("error: %s", err->message);
    return 1;
}
