/* Getting from --server and --user to a link that is logged in. */
#pragma once

#include "client/link/link.h"
#include "client/store/profiles.h"
#include "common/base/options.h"

typedef struct {
    Profile profile;
    const char *server, *user; /* NULL when not given */
    bool json;
} AccountOptions;

/* clang-format off */
/* Rows for an Option table. */
#define ACCOUNT_OPTIONS(account)                                                                   \
    {"--server", "URL", "the server's address or an invite link (default: the last one)",          \
     .text = &(account).server},                                                                   \
    {"--user", "NAME", "who you are there (default: whoever logged in last)",                      \
     .text = &(account).user},                                                                     \
    JSON_OPTION((account).json)
/* clang-format on */

/* These three print their own errors. This one returns the exit code. */
int account_choose_server(Profile profile, const Usage *usage, const char *given,
                          ServerAddress *address);
/* A link that is up with nobody logged in, or NULL with *exit_code set. */
Link *account_connect(const Usage *usage, const AccountOptions *options, int *exit_code);
/* The same, logged in: by a stored token if there is one that works, and else by password. */
Link *account_open(const Usage *usage, const AccountOptions *options, int *exit_code);

bool account_log_in(Profile profile, Link *link, const char *user, Error *err);
/* Waits for a request that logs in, destroys it, and stores the login. */
bool account_finish_login(Profile profile, Link *link, LinkRequest *request, Error *err);

/* Until the request has ended. Returns whether it is done. */
bool account_wait(LinkRequest *request, Error *err);

typedef struct {
    const char *user; /* NULL asks for a new password instead */
    bool confirms;
    Error *err;
    bool is_read;
    char text[PASSWORD_SIZE];
} PasswordPrompt;

/* As password_read, while the link is kept up. */
bool account_ask_password(PasswordPrompt *prompt);
