/* paceline check: can this computer race on that server? */
#include "client/cli/account.h"
#include "client/cli/commands.h"
#include "client/link/trial.h"
#include "client/platform/loop.h"
#include "common/base/log.h"
#include "common/base/output.h"

#include <stdio.h>

static void print_verdict(const LinkTrial *trial, bool json)
{
    LinkStatus status = link_status(trial->link);
    const char *trust = !status.address.tls ? "none" : status.address.pinned ? "pin" : "ca";
    char findings[TRIAL_FINDINGS][TRIAL_FINDING_SIZE];
    link_trial_findings(trial, findings);
    if (json)
        output_json(json_pack("{ss ss so so}", "trust", trust, "registration",
                              link_sign_up_name(status.sign_up), "best_round_trip_ms",
                              output_rounded(trial->best_ms, 1), "worst_round_trip_ms",
                              output_rounded(trial->worst_ms, 1)));
    for (int i = 0; !json && i < TRIAL_FINDINGS; i++)
        puts(findings[i]);
}

int command_check(int argc, char **argv)
{
    AccountOptions account = {profile_at_start()};
    const Usage usage = {
        .command = "paceline check",
        .summary = "Tests the connection to a server, and says what is wrong. It needs no account.",
        .example = "paceline check --server https://club.example/",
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
    LinkTrial trial;
    link_trial_start(&trial, link);
    while (trial.state == REQUEST_PENDING)
        loop_wait(0);
    link_trial_end(&trial);
    if (trial.error.code == ERR_NONE)
        print_verdict(&trial, account.json);
    else
        exit_code = log_failure(&trial.error);
    link_destroy(link);
    return exit_code;
}
