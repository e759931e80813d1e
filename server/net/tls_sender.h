/* OpenSSL hands its records to the kernel with write(), which first treats the socket as a file.
 * This uses send(), which saves a crowd's every snapshot that detour. */
#pragma once

#include <openssl/ssl.h>

/* Release with BIO_meth_free, once its connections have gone. */
BIO_METHOD *tls_sender_create(void);
/* Once the handshake is over. The descriptor is borrowed. If memory is short, nothing changes. */
void tls_sender_attach(const BIO_METHOD *sender, SSL *connection, int *descriptor);
