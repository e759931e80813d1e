#include "server/net/tls_sender.h"

#include <sys/socket.h>

static int send_record(BIO *bio, const char *data, int size)
{
    int sent = (int)send(*(const int *)BIO_get_data(bio), data, size, MSG_NOSIGNAL);
    BIO_clear_retry_flags(bio);
    if (sent < 0 && BIO_sock_should_retry(sent))
        BIO_set_retry_write(bio);
    return sent;
}

/* Nothing is held back, so a flush always succeeds. */
static long control(BIO *bio, int command, long number, void *pointer)
{
    (void)bio, (void)number, (void)pointer;
    return command == BIO_CTRL_FLUSH;
}

BIO_METHOD *tls_sender_create(void)
{
    BIO_METHOD *sender = BIO_meth_new(BIO_TYPE_SOURCE_SINK, "send");
    if (sender) {
        BIO_meth_set_write(sender, send_record);
        BIO_meth_set_ctrl(sender, control);
    }
    return sender;
}

void tls_sender_attach(const BIO_METHOD *sender, SSL *connection, int *descriptor)
{
    BIO *bio = sender ? BIO_new(sender) : NULL;
    if (!bio)
        return;
    BIO_set_data(bio, descriptor);
    BIO_set_init(bio, 1);
    SSL_set0_wbio(connection, bio);
}
