/* What the --nats options say, checked. */
#pragma once

#include "common/base/arena.h"
#include "server/cluster/bus.h"

enum { BUS_SERVERS_MAX = 16 };

typedef struct {
    const char *urls[BUS_SERVERS_MAX];
    int count;
    bool is_secure;
    const char *user, *password; /* NULL if there are no credentials */
} BusServers;

/* The texts are in `arena`. */
bool bus_address_read(const BusAddress *address, Arena *arena, BusServers *out, Error *err);
