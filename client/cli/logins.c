/* paceline logins */
#include "client/cli/commands.h"
#include "client/cli/query.h"

static void print_logins(const LinkAnswer *answer, bool json)
{
    listing_print_logins(answer->logins, answer->login_count, json);
}

int command_logins(int argc, char **argv)
{
    AccountOptions account = {profile_at_start()};
    const Usage usage = {
        .command = "paceline logins",
        .summary = "Lists your account's logins and failed attempts, newest first.",
        .example = "paceline logins",
        .options = (const Option[]){ACCOUNT_OPTIONS(account), {0}},
    };
    int exit_code;
    if (!options_parse(&usage, argc, argv, &exit_code))
        return exit_code;
    Link *link = account_open(&usage, &account, &exit_code);
    return link ? query_finish(link, link_list_logins(link), print_logins, account.json)
                : exit_code;
}
