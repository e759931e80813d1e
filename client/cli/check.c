/* paceline check: can this computer race on that server? */
#include "client/cli/account.h"
#include "client/cli/commands.h"
#include "common/base/clock.h"
#include "common/base/log.h"
#include "common/base/maths.h"
#include "common/base/output.h"

#include <stdio.h>

enum { ROUND_TRIPS = 10, GOOD_ROUND_TRIP_MS = 150 };

/* The server's refusal comes back as fast as an answer would, so this needs no login. */
static bool time_round_trips(Link *link, double *best_ms, double *worst_ms, Error *err)
{
    for (int i = 0; i < ROUND_TRIPS; i++) {
        int64_t sent_ns = clock_monotonic_ns();
        LinkRequest *request = link_list_logins(link);
        bool is_answered = link_request_wait(request, err) || err->code == ERR_DENIED;
        link_request_destroy(request);
        if (!is_answered)
            return false;
        double trip_ms = (double)(clock_monotonic_ns() - sent_ns) / 1e6;
        *best_ms = i == 0 ? trip_ms : lesser(*best_ms, trip_ms);
        *worst_ms = greater(*worst_ms, trip_ms);
    }
    return true;
}

static void print_verdict(const LinkStatus *status, double best_ms, double worst_ms, bool json)
{
    static const char *const rules[] = {"closed", "invite", "open"};
    const ServerAddress *address = &status->address;
    if (json) {
        output_json(json_pack("{ss ss so so}", "trust",
                              !address->tls     ? "none"
                              : address->pinned ? "pin"
                                                : "ca",
                              "registration", rules[status->sign_up], "best_round_trip_ms",
                              output_rounded(best_ms, 1), "worst_round_trip_ms",
                              output_rounded(worst_ms, 1)));
        return;
    }
    printf("A Paceline server answers at %s, port %d. Registration: %s.\n", address->host,
           address->port, rules[status->sign_up]);
    puts(!address->tls     ? "The connection is not encrypted."
         : address->pinned ? "The connection is encrypted, and the server has the link's key."
                           : "The connection is encrypted, and a CA vouches for the server.");
    printf("A round trip takes from %.0f to %.0f ms. %s\n", best_ms, worst_ms,
           worst_ms <= GOOD_ROUND_TRIP_MS
               ? "That is good for racing."
               : "You will feel that in a race; try a cable, or stop other downloads.");
}

int command_check(int argc, char **argv)
{
    AccountOptions account = {0};
    const Usage usage = {
        .command = "paceline check",
        .summary = "Tests the connection to a server, and says what is wrong. It needs no account.",
        .example = "paceline check --server 'paceline://club.example/?pin=PIN&invite=CODE'",
        .options = (const Option[]){{"--server", "URL", "a link or address (default: the last one)",
                                     .text = &account.server},
                                    JSON_OPTION(account.json),
                                    {0}},
    };
    int exit_code;
    if (!options_parse(&usage, argc, argv, &exit_code))
        return exit_code;
    Link *link = account_connect(&usage, &account, &exit_code);
    if (!link)
        return exit_code;
    Error err;
    double best_ms = 0, worst_ms = 0;
    LinkStatus status = link_status(link);
    if (time_round_trips(link, &best_ms, &worst_ms, &err))
        print_verdict(&status, best_ms, worst_ms, account.json);
    else
        exit_code = log_failure(&err);
    link_destroy(link);
    return exit_code;
}
