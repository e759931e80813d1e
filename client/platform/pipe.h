/* A way to a server: one WebSocket connection, and the private server of a solo ride. No call
 * waits. */
#pragma once

#include "common/base/bytes.h"
#include "proto/address.h"

enum { LOGIN_TOKEN_SIZE = 257 };

typedef struct Pipe Pipe;

typedef struct {
    enum { PIPE_OPENING, PIPE_OPEN, PIPE_CLOSED } state;
    Error why;           /* it has closed, or never opened */
    int64_t heard_ms;    /* when the server last sent anything */
    bool is_mid_message; /* part of a long one has gone out or come in, and the rest has not */
} PipeStatus;

/* Never NULL: a failure shows in the status. */
Pipe *pipe_open(const ServerAddress *address);
/* Drops whatever has not left yet. Accepts NULL. */
void pipe_close(Pipe *pipe);
/* Call in every step, and then take the messages. Those from before it closed are still there. */
PipeStatus pipe_poll(Pipe *pipe, int64_t now_ms);
/* The next whole message, which holds until the next call. */
bool pipe_receive(Pipe *pipe, Reader *out);
/* It leaves at once if the network has room. Does nothing unless the pipe is open. */
void pipe_send(Pipe *pipe, const void *data, size_t size);
bool pipe_has_unsent(const Pipe *pipe);

typedef struct PrivateServer PrivateServer;

typedef struct {
    ServerAddress address;
    char token[LOGIN_TOKEN_SIZE];
} PrivateLogin;

/* It cannot outlive us, even if we crash. */
PrivateServer *private_server_start(double time_scale, Error *err);
void private_server_stop(PrivateServer *server); /* accepts NULL */
/* Call in every step. False once it has gone, or has taken too long to start. */
bool private_server_poll(PrivateServer *server, int64_t now_ms, Error *err);
/* NULL until it is ready. */
const PrivateLogin *private_server_login(const PrivateServer *server);
