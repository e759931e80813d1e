#include "common/base/warnings.h"

#include "common/base/log.h"
#include "common/base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void warnings_add(Warnings *warnings, const char *format, ...)
{
    if (warnings->count == WARNINGS_MAX)
        return;
    char raw[2 * ERROR_MESSAGE_SIZE], *added = warnings->messages[warnings->count];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(raw, sizeof raw, format, arguments);
    va_end(arguments);
    text_copy_clean(added, ERROR_MESSAGE_SIZE, raw);
    for (int i = 0; i < warnings->count; i++)
        if (strcmp(warnings->messages[i], added) == 0)
            return;
    warnings->count++;
}

void warnings_log(const Warnings *warnings)
{
    for (int i = 0; i < warnings->count; i++)
        log_warning("%s", warnings->messages[i]);
}
