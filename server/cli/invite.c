#include "common/base/clock.h"
#include "common/base/log.h"
#include "common/base/output.h"
#include "server/cli/commands.h"
#include "server/cli/job.h"
#include "server/club/invites.h"

#include <stdio.h>

static void print_invite(const Wire__Invite *invite, int uses, bool json)
{
    char link[ADDRESS_TEXT_SIZE], expiry[CLOCK_TEXT_SIZE];
    ask_format_link(link, invite);
    if (json) {
        output_json(json_pack("{ss si ss}", "link", link, "uses", uses, "expires",
                              clock_format_iso(expiry, invite->expires_unix_ms)));
        return;
    }
    log_info("Up to %d can register with this link until %s:", uses,
             clock_format_local(expiry, invite->expires_unix_ms));
    puts(link);
}

int command_invite_create(int argc, char **argv)
{
    Job job;
    int uses = 100, days = 14;
    const Usage usage = {"paceline-server invite create",
                         "Makes a link with which riders find the server and register.",
                         "paceline-server invite create --uses 30 --days 7"};
    const Option options[] = {{"--uses", "N", "how many may register with it (default 100)",
                               .integer = &uses, .min = 1, .max = INVITE_USES_MAX},
                              {"--days", "N", "how long it lasts (default 14)", .integer = &days,
                               .min = 1, .max = INVITE_DAYS_MAX},
                              {0}};
    if (!job_begin(&job, usage, options, argc, argv))
        return job.exit_code;
    ASK_FOR(&job.request, CREATE_INVITE, create_invite) = WIRE_NEW(&job.arena, wire__create_invite);
    job.request.create_invite->uses = uses;
    job.request.create_invite->days = days;
    if (job_ask(&job))
        print_invite(job.reply->invite, uses, job.json);
    return job_end(&job);
}
