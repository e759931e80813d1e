/* The listening socket. It is ours rather than libwebsockets', which hides why a bind failed. */
#pragma once

#include "proto/address.h"

#include <stddef.h>

typedef struct {
    int descriptor;
    bool loopback, wildcard;
    char bound_host[HOST_SIZE];
    /* Where riders can reach it: with the real port, and a real host in place of a wildcard. */
    ServerAddress address;
} Listener;

bool listener_open(Listener *listener, const char *host_and_port, Error *err);
/* The next waiting connection, tuned for snapshots, or -1. */
int listener_accept(int descriptor);
void listener_peer_address(int connection, char *out, size_t size);
