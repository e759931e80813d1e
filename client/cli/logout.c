/* paceline logout */
#include "client/cli/account.h"
#include "client/cli/commands.h"
#include "client/store/tokens.h"
#include "common/base/log.h"
#include "common/base/output.h"

#include <stdio.h>

/* A token that the server no longer knows is as good as revoked. */
static bool revoke_token(const ServerAddress *address, const char *token, Error *err)
{
    Link *link = link_connect(address);
    LinkRequest *resume = link_resume(link, token), *log_out = NULL;
    bool revoked;
    if (account_wait(resume, err)) {
        log_out = link_log_out(link);
        revoked = account_wait(log_out, err);
    } else {
        revoked = err->code == ERR_DENIED && link_status(link).state != LINK_FAILED;
    }
    link_request_destroy(resume);
    link_request_destroy(log_out);
    link_destroy(link);
    return revoked;
}

int command_logout(int argc, char **argv)
{
    AccountOptions account = {profile_at_start()};
    const Usage usage = {
        .command = "paceline logout",
        .summary = "Forgets this machine's login, and has the server revoke it.",
        .example = "paceline logout",
        .options = (const Option[]){ACCOUNT_OPTIONS(account), {0}},
    };
    int exit_code;
    if (!options_parse(&usage, argc, argv, &exit_code))
        return exit_code;
    ServerAddress address;
    exit_code = account_choose_server(account.profile, &usage, account.server, &address);
    if (exit_code != EXIT_DONE)
        return exit_code;

    char url[ADDRESS_TEXT_SIZE];
    StoredLogin login;
    Error err;
    if (!tokens_find(account.profile, address_format_url(url, &address), account.user, &login)) {
        error_set(&err, ERR_NOT_FOUND, "%s logged in to %s on this machine",
                  account.user ? "that rider is not" : "nobody is", address.host);
        return log_failure(&err);
    }
    /* First, so that a borrowed laptop can be left safely even with the server down. */
    if (!tokens_drop(account.profile, url, login.user, &err))
        return log_failure(&err);
    if (!revoke_token(&address, login.token, &err)) {
        error_prefix(&err, "the login is gone from this machine, but was not revoked");
        return log_failure(&err);
    }
    if (account.json)
        output_json(json_pack("{ss ss}", "server", url, "name", login.user));
    else
        printf("Logged %s out of %s.\n", login.user, address.host);
    return EXIT_DONE;
}
