/* Packets written as hexadecimal. */
#pragma once

#include "common/base/bytes.h"

#include <stdlib.h>

static inline Buffer hex_bytes(const char *hex)
{
    Buffer bytes = {0};
    for (; hex[0] && hex[1]; hex += 2)
        write_u8(&bytes, strtol((char[]){hex[0], hex[1], 0}, NULL, 16));
    return bytes;
}
