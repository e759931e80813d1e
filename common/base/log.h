/* One line at a time on standard error, safe from any thread. Lines are cleaned, so they may
 * hold users' text. */
#pragma once

#include "common/base/error.h"

void log_info(const char *format, ...) PRINTF_LIKE(1, 2);
void log_warning(const char *format, ...) PRINTF_LIKE(1, 2);
/* Prints "error: ..." and returns 1, the exit code of a refused or failed command. */
int log_failure(const Error *err);
