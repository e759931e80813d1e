/* Login tokens, in tokens.json in the configuration folder, readable by their owner alone. A
 * `server` is a whole URL with its pin, and only the very same text finds a token again. */
#pragma once

#include "client/platform/pipe.h"
#include "client/store/profiles.h"
#include "common/event/rules.h"

typedef struct {
    char user[NAME_SIZE];
    char token[LOGIN_TOKEN_SIZE];
} StoredLogin;

/* With a NULL or empty `user`, finds whoever logged in there last. */
bool tokens_find(Profile profile, const char *server, const char *user, StoredLogin *out);
bool tokens_keep(Profile profile, const char *server, const char *user, const char *token,
                 Error *err);
bool tokens_drop(Profile profile, const char *server, const char *user, Error *err);
