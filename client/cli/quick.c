/* paceline quick */
#include "client/cli/commands.h"
#include "client/cli/query.h"
#include "common/base/output.h"

#include <stdio.h>

static void print_opened(const LinkAnswer *answer, bool json)
{
    if (json)
        output_json(listing_event_to_json(&answer->event));
    else
        printf("Opened event %u, %s. Join it with `paceline race --event %u`.\n", answer->event.id,
               answer->event.name, answer->event.id);
}

int command_quick(int argc, char **argv)
{
    AccountOptions account = {profile_at_start()};
    const char *name = NULL, *course = NULL;
    Setup setup = {.weather = WEATHER_DEFAULT, .late_s = QUICK_LATE_S};
    int wait_s = 300;
    const Usage usage = {
        .command = "paceline quick",
        .summary = "Opens a race that anybody in the club can join. It changes no rating.",
        .example = "paceline quick --course criterium --laps 5 --in 600",
        .options =
            (const Option[]){
                {"--course", "COURSE", "one of the server's courses", true, .text = &course},
                {"--name", "NAME", "what the list shows (default: yours)", .text = &name},
                {"--in", "SECONDS", "until the start (default 300)", .integer = &wait_s, .min = 1,
                 .max = 3600},
                {"--format", NULL, "the kind of race (default scratch)", .choice = &setup.format,
                 .choices = FORMAT_NAMES},
                {"--bots", "N", "how many bots (default 0)", .integer = &setup.bots,
                 .max = QUICK_BOTS_MAX},
                SETUP_OPTIONS(setup),
                ACCOUNT_OPTIONS(account),
                {0},
            },
    };
    int exit_code;
    if (!options_parse(&usage, argc, argv, &exit_code))
        return exit_code;
    if (setup_find_mistake(&setup))
        return options_mistake(&usage, "%s", setup_find_mistake(&setup));
    Link *link = account_open(&usage, &account, &exit_code);
    return link ? query_finish(link, link_open_quick_race(link, name, course, &setup, wait_s),
                               print_opened, account.json)
                : exit_code;
}
