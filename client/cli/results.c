/* paceline results */
#include "client/cli/commands.h"
#include "client/cli/query.h"

#include <limits.h>

static void print_results(const LinkAnswer *answer, bool json)
{
    listing_print_results(&answer->event, answer->results, answer->result_count, json);
}

int command_results(int argc, char **argv)
{
    AccountOptions account = {profile_at_start()};
    int id = 0;
    const Usage usage = {
        .command = "paceline results",
        .summary = "Shows an event's results, or those so far while it is being raced.",
        .example = "paceline results 12",
        .options =
            (const Option[]){
                {"ID", NULL, "the event, as `paceline events` lists it", .required = true,
                 .integer = &id, .min = 1, .max = INT_MAX},
                ACCOUNT_OPTIONS(account),
                {0},
            },
    };
    int exit_code;
    if (!options_parse(&usage, argc, argv, &exit_code))
        return exit_code;
    Link *link = account_open(&usage, &account, &exit_code);
    return link ? query_finish(link, link_get_results(link, id), print_results, account.json)
                : exit_code;
}
