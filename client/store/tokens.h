/* Login tokens, in tokens.json in the configuration folder, readable by their owner alone. A
 * `server` is a whole URL with its pin, and only the very same text finds a token again. */
#pragma once

#include "client/store/profiles.h"
#include "common/base/error.h"
#include "common/event/rules.h"

enum { STORED_TOKEN_SIZE = 257 };

typedef struct {
    char user[NAME_SIZE];
    char token[STORED_TOKEN_SIZE];
} StoredLogin;

/* With a NULL or empty `user`, finds whoever logged in there last. */
bool tokens_find(Profile profile, const char *server, const char *user, StoredLogin *out);
bool tokens_keep(Profile profile, const char *server, const char *user, const char *token,
                 Error *err);
bool tokens_drop(Profile profile, const char *server, const char *user, Error *err);
