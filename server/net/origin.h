/* Whether a WebSocket was opened by one of the club's own pages. A browser sends our cookie from
 * any page of the same site, such as another port or a sibling domain, and only Origin tells. */
#pragma once

#include "proto/address.h"

typedef struct {
    ServerAddress address; /* as riders are told it */
    bool is_behind_proxy;
} Site;

/* `origin` and `host` are the values of those headers. */
bool origin_is_own(const Site *site, const char *origin, const char *host);
