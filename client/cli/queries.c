/* paceline events, results, logins and quick: each asks a server one thing and prints the answer.
 */
#include "client/cli/account.h"
#include "client/cli/commands.h"
#include "common/base/log.h"
#include "common/base/output.h"

#include <limits.h>
#include <stdio.h>

typedef void PrintAnswer(const LinkAnswer *answer, bool json);

/* Destroys the request and the link, and returns the exit code. */
static int print_answer(Link *link, LinkRequest *request, PrintAnswer *print, bool json)
{
    Error err;
    bool done = account_wait(request, &err);
    if (done)
        print(link_request_answer(request), json);
    link_request_destroy(request);
    link_destroy(link);
    return done ? EXIT_DONE : log_failure(&err);
}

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
    return link ? print_answer(link, link_list_events(link), print_events, account.json)
                : exit_code;
}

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
    return link ? print_answer(link, link_get_results(link, id), print_results, account.json)
                : exit_code;
}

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
    return link ? print_answer(link, link_list_logins(link), print_logins, account.json)
                : exit_code;
}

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
    return link ? print_answer(link, link_open_quick_race(link, name, course, &setup, wait_s),
                               print_opened, account.json)
                : exit_code;
}
