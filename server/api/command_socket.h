/* The Unix socket in the data folder, by which a command reaches the running server. Whoever can
 * open it owns the club. A connection carries one Request and one Reply, each ended by the end of
 * its stream. */
#pragma once

#include "server/api/api.h"

#include <sys/un.h>

typedef struct CommandSocket CommandSocket;

/* The address is in a folder that is locked, and that outlives the socket. */
CommandSocket *command_socket_open(uv_loop_t *loop, Api *api, struct sockaddr_un address,
                                   Error *err);
/* The memory goes when the loop next runs. */
void command_socket_close(CommandSocket *commands);

/* The command's side, which blocks. -1 when no server is listening. */
int command_socket_connect(struct sockaddr_un address);
/* Closes the connection. Fills an empty `reply`, which is the caller's to free in any case. */
bool command_socket_ask(int connection, const Buffer *request, Buffer *reply, Error *err);
