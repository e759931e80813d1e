/* paceline register */
#include "client/cli/account.h"
#include "client/cli/commands.h"
#include "common/base/log.h"

#include <string.h>

static bool sign_up(Profile profile, Link *link, const char *user, const Body *body, Error *err)
{
    LinkStatus status = link_status(link);
    if (status.sign_up == SIGN_UP_CLOSED && !status.address.invite[0])
        return error_set(err, ERR_DENIED,
                         "registration is closed on this server; ask the organiser for an account");
    if (status.sign_up == SIGN_UP_BY_INVITE && !status.address.invite[0])
        return error_set(err, ERR_DENIED,
                         "this server registers by invite only; give the invite link as --server");
    PasswordPrompt password = {user, .confirms = true, err};
    if (!account_ask_password(&password))
        return false;
    LinkRequest *request = link_sign_up(link, user, password.text, body);
    explicit_bzero(&password, sizeof password);
    return account_finish_login(profile, link, request, err);
}

int command_register(int argc, char **argv)
{
    AccountOptions account = {profile_at_start()};
    Body body = BODY_DEFAULT;
    const Usage usage = {
        .command = "paceline register",
        .summary = "Makes an account and logs in. The password comes from a prompt or "
                   "PACELINE_PASSWORD.",
        .example = "paceline register --server 'paceline://club.example/?pin=PIN&invite=CODE' "
                   "--user Ana --mass 61",
        .options =
            (const Option[]){
                {"--server", "URL", "the invite link, or the server's address", .required = true,
                 .text = &account.server},
                {"--user", "NAME", "the name that other riders will see", .required = true,
                 .text = &account.user},
                BODY_OPTIONS(body),
                JSON_OPTION(account.json),
                {0},
            },
    };
    int exit_code;
    if (!options_parse(&usage, argc, argv, &exit_code))
        return exit_code;
    Link *link = account_connect(&usage, &account, &exit_code);
    if (!link)
        return exit_code;
    Error err;
    if (sign_up(account.profile, link, account.user, &body, &err))
        account_print(link, account.json);
    else
        exit_code = log_failure(&err);
    link_destroy(link);
    return exit_code;
}
