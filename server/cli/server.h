/* The running server: its threads, started in order and stopped in reverse. */
#pragma once

#include "server/club/accounts.h"
#include "server/net/domain.h"
#include "server/net/proxies.h"

typedef struct {
    const char *data, *listen;
    const char *public_address; /* HOST[:PORT] for links, when not the one listened on */
    const char *certificate, *key;
    DomainSettings domain;
    bool tls, plain_text;
    bool behind_proxy; /* which does the TLS, and says where each connection is from */
    Proxies proxies;   /* those that are believed; none unless it is behind one */
    bool has_config, public_pages;
    bool private_ride;
    Registration registration;
    int snapshot_hz, nights_kept, network_threads;
    double time_scale;
} ServerOptions;

/* Returns after SIGINT or SIGTERM, or when a private server's standard input closes. */
bool server_run(const ServerOptions *options, Error *err);
