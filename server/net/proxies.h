/* The proxies that are believed when they say, in X-Forwarded-For, whom a connection is from. */
#pragma once

#include "common/base/error.h"

#include <netinet/in.h>
#include <stddef.h>

#define PROXIES_ON_THIS_MACHINE "127.0.0.1, ::1"

enum { PROXY_RANGES_MAX = 64 };

typedef struct {
    struct in6_addr start; /* IPv4 is kept as ::ffff:a.b.c.d */
    int prefix_bits;
} AddressRange;

/* All zero believes nobody. */
typedef struct {
    AddressRange ranges[PROXY_RANGES_MAX];
    int count;
} Proxies;

/* From addresses and ranges between commas or blanks, such as "10.0.0.0/8, ::1". */
bool proxies_parse(Proxies *proxies, const char *list, Error *err);
bool proxies_include(const Proxies *proxies, const char *address);
/* `address` is the socket's peer, and becomes the client's. Each proxy appends its own peer to the
 * header, so it is read from the end, and only for as long as a believed proxy wrote it. */
void proxies_find_client(const Proxies *proxies, const char *forwarded_for, char *address,
                         size_t address_size);
