#include "common/base/clock.h"
#include "common/base/log.h"
#include "common/base/output.h"
#include "server/cli/ask.h"
#include "server/cli/commands.h"
#include "server/cli/course_argument.h"
#include "server/club/accounts.h"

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
    const char *data = NULL;
    int uses = 100, days = 14, exit_code;
    bool json = false;
    const Usage usage = {
        "paceline-server invite create",
        "Makes a link with which riders find the server and register.",
        "paceline-server invite create --uses 30 --days 7",
        (const Option[]){{"--uses", "N", "how many may register with it (default 100)",
                          .integer = &uses, .min = 1, .max = INVITE_USES_MAX},
                         {"--days", "N", "how long it lasts (default 14)", .integer = &days,
                          .min = 1, .max = INVITE_DAYS_MAX},
                         DATA_OPTION(data),
                         JSON_OPTION(json),
                         {0}}};
    if (!options_parse(&usage, argc, argv, &exit_code))
        return exit_code;
    Error err;
    Arena arena = {0};
    Wire__Request request = WIRE__REQUEST__INIT;
    ASK_FOR(&request, CREATE_INVITE, create_invite) = WIRE_NEW(&arena, wire__create_invite);
    request.create_invite->uses = uses;
    request.create_invite->days = days;
    const Wire__Reply *reply = ask_club(data, &request, &arena, &err);
    if (reply)
        print_invite(reply->invite, uses, json);
    arena_free(&arena);
    return reply ? EXIT_DONE : log_failure(&err);
}
