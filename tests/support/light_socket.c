#include "tests/support/light_socket.h"

#include "common/base/text.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <netinet/tcp.h>
#include <string.h>
#include <unistd.h>

enum { FINAL = 0x80, MASKED = 0x80, OP_BINARY = 2, OP_CLOSE = 8, OP_PING = 9, OP_PONG = 10 };
enum { LENGTH_IN_2_BYTES = 126, LENGTH_IN_8_BYTES = 127, READ_BYTES = 16384 };

static void flush(LightSocket *socket)
{
    Buffer *out = &socket->out;
    if (out->size == 0)
        return;
    ssize_t sent = socket->tls ? SSL_write(socket->tls, out->data, (int)out->size)
                               : write(socket->descriptor, out->data, out->size);
    if (sent > 0)
        buffer_drop_front(out, sent);
}

bool light_socket_open(LightSocket *light, int port, const char *path, SSL_CTX *tls, int from)
{
    struct sockaddr_in here = {AF_INET, 0, {htonl(INADDR_LOOPBACK + 256 + from)}};
    struct sockaddr_in there = {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
    *light = (LightSocket){socket(AF_INET, SOCK_STREAM, 0)};
    if (bind(light->descriptor, (struct sockaddr *)&here, sizeof here) != 0 ||
        connect(light->descriptor, (struct sockaddr *)&there, sizeof there) != 0)
        return false;
    fcntl(light->descriptor, F_SETFL, O_NONBLOCK);
    setsockopt(light->descriptor, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    if (tls) {
        light->tls = SSL_new(tls);
        SSL_set_fd(light->tls, light->descriptor);
        SSL_set_read_ahead(light->tls, true);
        SSL_set_connect_state(light->tls);
    }
    char request[512];
    text_format(request, sizeof request,
                "GET %s HTTP/1.1\r\nHost: 127.0.0.1\r\nUpgrade: websocket\r\n"
                "Connection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
                "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n",
                path);
    buffer_append(&light->out, request, strlen(request));
    flush(light);
    return true;
}

void light_socket_close(LightSocket *socket)
{
    SSL_free(socket->tls);
    close(socket->descriptor);
    buffer_free(&socket->in);
    buffer_free(&socket->message);
    buffer_free(&socket->out);
    *socket = (LightSocket){-1};
}

/* A mask of zero leaves the bytes as they are. */
static void send_frame(LightSocket *socket, int operation, const void *bytes, size_t size)
{
    write_u8(&socket->out, FINAL | operation);
    write_u8(&socket->out, MASKED | (size < LENGTH_IN_2_BYTES ? size : LENGTH_IN_2_BYTES));
    if (size >= LENGTH_IN_2_BYTES)
        write_u16(&socket->out, htons(size));
    write_u32(&socket->out, 0);
    buffer_append(&socket->out, bytes, size);
    flush(socket);
}

void light_socket_send(LightSocket *socket, const void *message, size_t size)
{
    send_frame(socket, OP_BINARY, message, size);
}

static bool take_frames(LightSocket *socket, LightReceiver *receive, void *context)
{
    Reader in = reader_over(socket->in.data, socket->in.size);
    for (size_t taken = 0;; taken = in.position) {
        int head = read_u8(&in), operation = head & 15;
        uint64_t size = read_u8(&in);
        size = size == LENGTH_IN_2_BYTES   ? ntohs(read_u16(&in))
               : size == LENGTH_IN_8_BYTES ? be64toh(read_u64(&in))
                                           : size;
        const uint8_t *bytes = read_bytes(&in, size);
        if (in.failed) {
            buffer_drop_front(&socket->in, taken);
            return true;
        }
        if (operation == OP_CLOSE)
            return false;
        if (operation == OP_PING) {
            send_frame(socket, OP_PONG, bytes, size);
            continue;
        }
        buffer_append(&socket->message, bytes, size);
        if (head & FINAL) {
            receive(context, socket->message.data, socket->message.size);
            socket->message.size = 0;
        }
    }
}

static bool read_some(LightSocket *socket)
{
    uint8_t bytes[READ_BYTES];
    if (!socket->tls) {
        ssize_t size = read(socket->descriptor, bytes, sizeof bytes);
        buffer_append(&socket->in, bytes, size > 0 ? size : 0);
        socket->received_bytes += size > 0 ? size : 0;
        return size > 0 || (size < 0 && errno == EAGAIN);
    }
    int size;
    do {
        size = SSL_read(socket->tls, bytes, sizeof bytes);
        buffer_append(&socket->in, bytes, size > 0 ? size : 0);
    } while (size > 0 && SSL_has_pending(socket->tls));
    socket->received_bytes = (int64_t)BIO_number_read(SSL_get_rbio(socket->tls));
    return size > 0 || SSL_get_error(socket->tls, size) == SSL_ERROR_WANT_READ;
}

bool light_socket_serve(LightSocket *socket, LightReceiver *receive, void *context)
{
    bool is_open = read_some(socket);
    flush(socket);
    if (!socket->is_upgraded && socket->in.size > 0) {
        const uint8_t *end = memmem(socket->in.data, socket->in.size, "\r\n\r\n", 4);
        if (!end)
            return is_open;
        buffer_drop_front(&socket->in, end + 4 - socket->in.data);
        socket->is_upgraded = true;
        receive(context, NULL, 0);
    }
    return take_frames(socket, receive, context) && is_open;
}
