/* paceline login */
#include "client/cli/account.h"
#include "client/cli/commands.h"
#include "common/base/log.h"

static bool change_body(Link *link, const Body *body, Error *err)
{
    if (body->mass_kg == 0 && body->height_cm == 0 && body->ftp_w == 0)
        return true;
    LinkRequest *request = link_set_body(link, body);
    bool done = account_wait(request, err);
    link_request_destroy(request);
    return done;
}

int command_login(int argc, char **argv)
{
    AccountOptions account = {profile_at_start()};
    Body body = {0};
    const Usage usage = {
        .command = "paceline login",
        .summary = "Logs in and stays logged in. The password comes from a prompt or "
                   "PACELINE_PASSWORD.",
        .example = "paceline login --server wss://club.example:7460/ --user Ana",
        .options =
            (const Option[]){
                {"--server", "URL",
                 "the server's address or an invite link (default: the last one)",
                 .text = &account.server},
                {"--user", "NAME", "who you are there", .required = true, .text = &account.user},
                BODY_CHANGE_OPTIONS(body, "change the account's"),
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
    if (account_log_in(account.profile, link, account.user, &err) && change_body(link, &body, &err))
        account_print(link, account.json);
    else
        exit_code = log_failure(&err);
    link_destroy(link);
    return exit_code;
}
