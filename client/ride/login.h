/* Staying logged in between runs: a link's token, kept in the store. A token is only ever sent
 * to the host, port and pin that issued it. */
#pragma once

#include "client/link/link.h"
#include "client/store/profiles.h"

/* Logs in with the stored token of `user`, or of whoever logged in there last if that is NULL or
 * empty. NULL if there is none. If the request fails with ERR_DENIED, ask for the password. */
LinkRequest *login_resume(Profile profile, Link *link, const char *user);
/* After logging in or signing up: stores the token, and the server and user in the settings. */
bool login_remember(Profile profile, Link *link, Error *err);
/* Drops the stored token. Call it before link_log_out, which revokes it. */
bool login_forget(Profile profile, Link *link, Error *err);
