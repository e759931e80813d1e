/* paceline race */
#include "client/cli/account.h"
#include "client/cli/commands.h"
#include "client/cli/riding.h"
#include "common/base/log.h"

#include <limits.h>

int command_race(int argc, char **argv)
{
    AccountOptions account = {profile_at_start()};
    RidingOptions riding = RIDING_DEFAULTS(account.profile);
    int event_id = 0, category = -1;
    const Usage usage = {
        .command = "paceline race",
        .summary = "Enters an event, waits in its pen and races. Run again after a crash, it "
                   "resumes the same rider.",
        .example = "paceline race --server wss://club.example:7460/ --user Ana --event 12",
        .options =
            (const Option[]){
                {"--event", "ID", "the event, as `paceline events` lists it", .required = true,
                 .integer = &event_id, .min = 1, .max = INT_MAX},
                {"--category", NULL, "ride in a stronger pen than your own", .choice = &category,
                 .choices = CATEGORY_NAMES},
                RIDING_OPTIONS(riding),
                ACCOUNT_OPTIONS(account),
                {0},
            },
    };
    int exit_code;
    if (!options_parse(&usage, argc, argv, &exit_code))
        return exit_code;
    /* A slip in settings.ini is no reason to miss a start. */
    Settings settings;
    Error err;
    if (!settings_load(account.profile, &settings, &err))
        log_warning("%s", err.message);
    exit_code = riding_prepare(&usage, &riding, &settings);
    Link *link = exit_code == EXIT_DONE ? account_open(&usage, &account, &exit_code) : NULL;
    if (!link)
        return exit_code;
    exit_code = riding_run(
        &riding,
        (RideOptions){
            .link = link, .event_id = event_id, .look = settings.look, .category = category + 1},
        link_status(link).body.ftp_w, account.json);
    link_destroy(link);
    return exit_code;
}
