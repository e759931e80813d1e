/* The running server: its threads, started in order and stopped in reverse. */
#pragma once

#include "server/cli/machine.h"
#include "server/club/accounts.h"
#include "server/net/domain.h"

typedef struct {
    MachineOptions machine;
    const char *data;
    DomainSettings domain;
    bool tls;
    bool has_config, public_pages;
    bool private_ride;
    Registration registration;
    int snapshot_hz, nights_kept;
    double time_scale;
} ServerOptions;

/* Returns after SIGINT or SIGTERM, or when a private server's standard input closes. */
bool server_run(const ServerOptions *options, Error *err);
