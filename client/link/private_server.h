/* The server of a solo ride: `paceline-server serve --private` as a child process. It exits when
 * its standard input closes, so it cannot outlive us even if we crash. */
#pragma once

#include "client/link/link.h"

typedef struct PrivateServer PrivateServer;

/* Looks for the program beside our own, then on PATH. */
PrivateServer *private_server_start(double time_scale, Error *err);
void private_server_stop(PrivateServer *server);

/* Never waits. False once the server has gone, or has taken too long to start. */
bool private_server_poll(PrivateServer *server, Error *err);
/* False until polling has brought both. */
bool private_server_login(const PrivateServer *server, ServerAddress *address,
                          char token[LINK_TOKEN_SIZE]);
