/* The Unix socket in the data folder, by which a command reaches the running server. Whoever can
 * open it owns the club. A connection carries one Request and one Reply, each ended by the end of
 * its stream. */
#pragma once

#include "server/api/api.h"
#include "server/store/data_folder.h"

typedef struct CommandSocket CommandSocket;

/* The folder must be locked, and outlive the socket. */
CommandSocket *command_socket_open(uv_loop_t *loop, Api *api, const DataFolder *folder, Error *err);
/* The memory goes when the loop next runs. */
void command_socket_close(CommandSocket *commands);

/* The command's side, which blocks. -1 when no server is listening. */
int command_socket_connect(const DataFolder *folder);
/* Closes the connection. Fills an empty `reply`, which is the caller's to free in any case. */
bool command_socket_ask(int connection, const Buffer *request, Buffer *reply, Error *err);
