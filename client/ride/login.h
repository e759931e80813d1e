/* Staying logged in between runs: a link's token, kept in the store. A token is only ever sent
 * to the host, port and pin that issued it. */
#pragma once

#include "client/link/diagnosis.h"
#include "client/link/link.h"

/* Logs in with the stored token of `user`, or of whoever logged in there last if that is NULL or
 * empty. NULL if there is none. If the request fails with ERR_DENIED, ask for the password. */
LinkRequest *login_resume(Link *link, const char *user);
/* After logging in or signing up: stores the token, and the server and user in the settings. */
bool login_remember(Link *link, Error *err);
/* Drops the stored token. Call it before link_log_out, which revokes it. */
bool login_forget(Link *link, Error *err);
/* Starts a connection test that also tries the stored login of `user`, if there is one. */
Diagnosis *login_test_connection(const char *server, const char *user);
/* Whether `text` is a link for setting a password, such as https://HOST:PORT/reset#CODE. Such a
 * link has no pin, so that of a remembered server is used. */
bool login_read_reset_link(const char *text, ServerAddress *address, char code[LINK_TOKEN_SIZE]);
