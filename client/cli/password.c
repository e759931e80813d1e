/* paceline password */
#include "client/cli/account.h"
#include "client/cli/commands.h"
#include "common/base/log.h"

#include <string.h>

static bool change_password(Profile profile, Link *link, Error *err)
{
    LinkStatus status = link_status(link);
    PasswordPrompt old = {status.name, .err = err}, new = {.err = err};
    bool ok =
        account_ask_password(&old) && account_ask_password(&new) &&
        account_finish_login(profile, link, link_change_password(link, old.text, new.text), err);
    explicit_bzero(&old, sizeof old);
    explicit_bzero(&new, sizeof new);
    return ok;
}

int command_password(int argc, char **argv)
{
    AccountOptions account = {profile_at_start()};
    const Usage usage = {
        .command = "paceline password",
        .summary = "Changes your password, and logs your other computers out. The new one comes "
                   "from a prompt or PACELINE_NEW_PASSWORD.",
        .example = "paceline password",
        .options = (const Option[]){ACCOUNT_OPTIONS(account), {0}},
    };
    int exit_code;
    if (!options_parse(&usage, argc, argv, &exit_code))
        return exit_code;
    Link *link = account_open(&usage, &account, &exit_code);
    if (!link)
        return exit_code;
    Error err;
    if (change_password(account.profile, link, &err))
        account_print(link, account.json);
    else
        exit_code = log_failure(&err);
    link_destroy(link);
    return exit_code;
}
