/* The browser's WebSocket, which goes only to the server that served the page. */
#include "client/platform/pipe.h"

#include "client/platform/loop.h"
#include "client/platform/web/host.h"
#include "common/base/memory.h"
#include "common/base/text.h"

#include <stdlib.h>

enum { DIAL_TIMEOUT_MS = 10000 };

struct Pipe {
    int handle;
    char host[HOST_SIZE];
    PipeStatus status;
    int unsent_bytes;
    Buffer message;
};

Pipe *pipe_open(const ServerAddress *address)
{
    Pipe pipe = {host_pipe_open(), .status.heard_ms = loop_now_ms()};
    text_copy(pipe.host, sizeof pipe.host, address->host);
    return memory_copy(&pipe, sizeof pipe);
}

void pipe_close(Pipe *pipe)
{
    if (!pipe)
        return;
    host_pipe_close(pipe->handle);
    buffer_free(&pipe->message);
    free(pipe);
}

/* A browser tells a page neither why a socket failed, nor how much of a message has come. */
PipeStatus pipe_poll(Pipe *pipe, int64_t now_ms)
{
    PipeStatus *status = &pipe->status;
    bool was_opening = status->state == PIPE_OPENING;
    int unsent_bytes = host_pipe_unsent(pipe->handle);
    status->state = host_pipe_state(pipe->handle);
    if (status->state == PIPE_OPENING && now_ms - status->heard_ms > DIAL_TIMEOUT_MS)
        status->state = PIPE_CLOSED;
    if (status->state == PIPE_CLOSED && status->why.code == ERR_NONE)
        error_set(&status->why, ERR_IO,
                  was_opening ? "cannot reach the server at %s; check your network"
                              : "the connection to %s was lost",
                  pipe->host);
    if (host_pipe_next_size(pipe->handle) >= 0 || (was_opening && status->state == PIPE_OPEN))
        status->heard_ms = now_ms;
    status->is_mid_message = unsent_bytes > 0 && unsent_bytes < pipe->unsent_bytes;
    pipe->unsent_bytes = unsent_bytes;
    return *status;
}

bool pipe_receive(Pipe *pipe, Reader *out)
{
    int size = host_pipe_next_size(pipe->handle);
    buffer_free(&pipe->message);
    if (size < 0)
        return false;
    host_pipe_take(pipe->handle, buffer_extend(&pipe->message, size + 1));
    *out = reader_over(pipe->message.data, size);
    return true;
}

void pipe_send(Pipe *pipe, const void *data, size_t size)
{
    host_pipe_send(pipe->handle, data, size);
}

/* The browser counts a message as unsent for a moment even on an idle network. */
bool pipe_has_unsent(const Pipe *pipe)
{
    enum { USUAL_BACKLOG_BYTES = 1024 };
    return host_pipe_unsent(pipe->handle) > USUAL_BACKLOG_BYTES;
}

PrivateServer *private_server_start(double time_scale, Error *err)
{
    (void)time_scale;
    error_set(err, ERR_UNSUPPORTED, "in a browser, training is on the club's server");
    return NULL;
}

void private_server_stop(PrivateServer *server)
{
    (void)server;
}

bool private_server_poll(PrivateServer *server, int64_t now_ms, Error *err)
{
    (void)server;
    return private_server_start((double)now_ms, err);
}

const PrivateLogin *private_server_login(const PrivateServer *server)
{
    (void)server;
    return NULL;
}
