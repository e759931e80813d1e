/* paceline events */
#include "client/cli/commands.h"
#include "client/cli/query.h"

static void print_events(const LinkAnswer *answer, bool json)
{
    listing_print_events(answer->events, answer->event_count, json);
}

int command_events(int argc, char **argv)
{
    AccountOptions account = {profile_at_start()};
    const Usage usage = {
        .command = "paceline events",
        .summary = "Lists a server's events in your local time: those to come, then past ones.",
        .example = "paceline events",
        .options = (const Option[]){ACCOUNT_OPTIONS(account), {0}},
    };
    int exit_code;
    if (!options_parse(&usage, argc, argv, &exit_code))
        return exit_code;
    Link *link = account_open(&usage, &account, &exit_code);
    return link ? query_finish(link, link_list_events(link), print_events, account.json)
                : exit_code;
}
