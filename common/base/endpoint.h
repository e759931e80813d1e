/* HOST:PORT as people type it. */
#pragma once

#include "common/base/error.h"

#include <stddef.h>

/* Accepts HOST, HOST:PORT, [IPV6] and [IPV6]:PORT. Without a port, *port is left as it is. */
bool endpoint_parse(const char *text, char *host, size_t host_size, int *port, Error *err);
