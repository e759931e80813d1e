/* Errors that reach a person: a code for programs and one sentence that names the cause.
 * Bad input returns an error; only a programmer's mistake asserts. */
#pragma once

#include <stdbool.h>

#define PRINTF_LIKE(format_index, first_index)                                                     \
    __attribute__((format(printf, format_index, first_index)))

typedef enum {
    ERR_NONE,
    ERR_MALFORMED, /* the bytes or text are not what they claim to be */
    ERR_RANGE,     /* well formed, but outside a stated limit */
    ERR_NOT_FOUND,
    ERR_DENIED,      /* wrong password, token, pin or role */
    ERR_CONFLICT,    /* already exists, or the wrong moment for it */
    ERR_BUSY,        /* worth trying again later */
    ERR_UNSUPPORTED, /* another version, or a feature this machine lacks */
    ERR_IO,
} ErrorCode;

enum { ERROR_MESSAGE_SIZE = 400 };

typedef struct {
    ErrorCode code;
    char message[ERROR_MESSAGE_SIZE]; /* one line of clean UTF-8: lower case, no full stop */
} Error;

/* Both accept a NULL `err` and return false, so that a caller can `return error_set(...)`. */
bool error_set(Error *err, ErrorCode code, const char *format, ...) PRINTF_LIKE(3, 4);
/* Puts "context: " in front of the message, such as a file name. */
bool error_prefix(Error *err, const char *format, ...) PRINTF_LIKE(2, 3);
