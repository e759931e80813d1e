/* What the --nats options say, checked. */
#pragma once

#include "common/base/arena.h"
#include "server/cluster/broker.h"

enum { BROKER_SERVERS_MAX = 16 };

typedef struct {
    const char *urls[BROKER_SERVERS_MAX];
    int count;
    bool is_secure;
    const char *user, *password; /* NULL if there are no credentials */
} BrokerServers;

/* The texts are in `arena`. */
bool broker_address_read(const BrokerAddress *address, Arena *arena, BrokerServers *out,
                         Error *err);
