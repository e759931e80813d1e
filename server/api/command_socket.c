#include "server/api/command_socket.h"

#include "common/base/file.h"
#include "common/base/memory.h"
#include "proto/convert.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

enum { CHUNK_BYTES = 64 * 1024, BACKLOG = 128, ANSWER_TIMEOUT_S = 120 };

typedef struct CommandConnection {
    uv_pipe_t pipe;
    uv_write_t write;
    struct CommandConnection *next;
    CommandSocket *commands;
    Caller *caller;
    Buffer request, reply;
} CommandConnection;

struct CommandSocket {
    uv_pipe_t pipe;
    Api *api;
    CommandConnection *visits;
};

static void on_visit_closed(uv_handle_t *pipe)
{
    CommandConnection *client = pipe->data;
    buffer_free(&client->request);
    buffer_free(&client->reply);
    free(client);
}

static void end_visit(CommandConnection *client)
{
    if (uv_is_closing((uv_handle_t *)&client->pipe))
        return;
    CommandConnection **link = &client->commands->visits;
    while (*link != client)
        link = &(*link)->next;
    *link = client->next;
    api_disconnect(client->caller);
    uv_close((uv_handle_t *)&client->pipe, on_visit_closed);
}

static void on_written(uv_write_t *write, int status)
{
    (void)status;
    end_visit(write->handle->data);
}

static void deliver(void *context, Delivery *delivery)
{
    CommandConnection *client = context;
    if (!delivery->answers) {
        buffer_free(&delivery->message);
        return;
    }
    client->reply = delivery->message;
    uv_buf_t bytes = uv_buf_init((char *)client->reply.data, client->reply.size);
    uv_write(&client->write, (uv_stream_t *)&client->pipe, &bytes, 1, on_written);
}

static void make_room(uv_handle_t *pipe, size_t suggested_size, uv_buf_t *room)
{
    (void)suggested_size;
    Buffer *request = &((CommandConnection *)pipe->data)->request;
    *room = uv_buf_init((char *)buffer_extend(request, CHUNK_BYTES), CHUNK_BYTES);
    request->size -= CHUNK_BYTES;
}

static void on_read(uv_stream_t *pipe, ssize_t size, const uv_buf_t *room)
{
    (void)room;
    CommandConnection *client = pipe->data;
    client->request.size += size > 0 ? size : 0;
    if (size == UV_EOF && client->request.size > 0)
        api_receive(client->caller, client->request.data, client->request.size);
    else if (size < 0 || client->request.size > MESSAGE_MAX_BYTES)
        end_visit(client);
}

static void on_connection(uv_stream_t *listener, int status)
{
    if (status != 0)
        return;
    CommandSocket *commands = listener->data;
    CommandConnection *client = memory_zeroed(1, sizeof *client);
    *client =
        (CommandConnection){.pipe.data = client, .next = commands->visits, .commands = commands};
    commands->visits = client;
    client->caller = api_connect(commands->api, &(CallerOptions){.address = "command",
                                                                 .owner = true,
                                                                 .deliver = deliver,
                                                                 .context = client});
    uv_pipe_init(listener->loop, &client->pipe, false);
    uv_stream_t *pipe = (uv_stream_t *)&client->pipe;
    if (uv_accept(listener, pipe) != 0 || uv_read_start(pipe, make_room, on_read) != 0)
        end_visit(client);
}

CommandSocket *command_socket_open(uv_loop_t *loop, Api *api, struct sockaddr_un address,
                                   Error *err)
{
    CommandSocket *commands = memory_zeroed(1, sizeof *commands);
    commands->api = api;
    commands->pipe.data = commands;
    uv_pipe_init(loop, &commands->pipe, false);

    /* With the lock held, a socket that is there is a crashed server's. Nobody can connect
     * between bind and listen, so the mode is set in time. */
    unlink(address.sun_path);
    int status = uv_pipe_bind(&commands->pipe, address.sun_path);
    if (status == 0 && chmod(address.sun_path, 0600) != 0)
        status = uv_translate_sys_error(errno);
    if (status == 0)
        status = uv_listen((uv_stream_t *)&commands->pipe, BACKLOG, on_connection);
    if (status == 0)
        return commands;
    error_set(err, ERR_IO, "cannot make the command socket in the data folder: %s",
              uv_strerror(status));
    command_socket_close(commands);
    return NULL;
}

static void on_closed(uv_handle_t *pipe)
{
    free(pipe->data);
}

void command_socket_close(CommandSocket *commands)
{
    if (!commands)
        return;
    while (commands->visits)
        end_visit(commands->visits);
    uv_close((uv_handle_t *)&commands->pipe, on_closed);
}

int command_socket_connect(struct sockaddr_un address)
{
    int connection = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (connection < 0)
        return -1;
    struct timeval patience = {.tv_sec = ANSWER_TIMEOUT_S};
    setsockopt(connection, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    setsockopt(connection, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    if (connect(connection, (const struct sockaddr *)&address, sizeof address) == 0)
        return connection;
    close(connection);
    return -1;
}

bool command_socket_ask(int connection, const Buffer *request, Buffer *reply, Error *err)
{
    bool sent = file_write_all(connection, request->data, request->size) &&
                shutdown(connection, SHUT_WR) == 0;
    ssize_t got = sent ? 1 : -1;
    while (got > 0) {
        got = read(connection, buffer_extend(reply, CHUNK_BYTES), CHUNK_BYTES);
        reply->size -= CHUNK_BYTES - (got > 0 ? got : 0);
    }
    close(connection);
    return (got == 0 && reply->size > 0) ||
           error_set(err, ERR_IO, "the running server did not answer; look at its messages");
}
