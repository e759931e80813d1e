/* paceline train */
#include "client/cli/account.h"
#include "client/cli/commands.h"
#include "client/cli/riding.h"
#include "common/base/log.h"

typedef struct {
    Training training;
    AccountOptions account;
    RidingOptions riding;
    double time_scale; /* 0 when not given */
    bool my_level;
} TrainOptions;

static Link *open_link(const Usage *usage, TrainOptions *options, const Settings *settings,
                       int *exit_code)
{
    if (options->account.server)
        return account_open(usage, &options->account, exit_code);
    /* A private server has no account to take the body from. */
    options->training.body = training_body(options->training.body, settings->body);
    return link_start_private(options->time_scale > 0 ? options->time_scale : 1);
}

static int train(const Usage *usage, TrainOptions *options)
{
    if (options->account.server && options->time_scale > 0)
        return options_mistake(usage,
                               "--time-scale is for a private server; a club's sets its own");
    if (options->account.user && !options->account.server)
        return options_mistake(usage, "--user needs --server");
    Setup *setup = &options->training.setup;
    if (setup_find_mistake(setup))
        return options_mistake(usage, "%s", setup_find_mistake(setup));
    if (options->my_level && (setup->level || setup->wkg > 0))
        return options_mistake(usage, "--my-level stands instead of --level and --wkg");
    Settings settings;
    Error err;
    if (!settings_load(&settings, &err))
        return log_failure(&err);
    int exit_code = riding_prepare(usage, &options->riding, &settings);
    Link *link = exit_code == EXIT_DONE ? open_link(usage, options, &settings, &exit_code) : NULL;
    if (!link)
        return exit_code;
    Body body = training_body(options->training.body, link_status(link).body);
    if (options->my_level)
        setup->wkg = training_own_wkg(&body);
    exit_code = riding_run(
        &options->riding,
        (RideOptions){.link = link, .training = &options->training, .look = settings.look},
        body.ftp_w, options->account.json);
    link_destroy(link);
    return exit_code;
}

int command_train(int argc, char **argv)
{
    TrainOptions options = {
        .training.setup = {.bots = SETTINGS_BOTS_DEFAULT, .weather = WEATHER_DEFAULT},
        .riding = RIDING_DEFAULTS,
    };
    Training *training = &options.training;
    Setup *setup = &training->setup;
    const Usage usage = {
        .command = "paceline train",
        .summary =
            "Rides against bots: on a private server that needs no account or network, or on "
            "a club's.",
        .example = "paceline train --course lake --bots 20 --source dircon:192.168.1.50:36866",
        .options =
            (const Option[]){
                {"--course", "COURSE",
                 "a built-in course such as lake, a server's course or a route file",
                 .required = true, .text = &training->course},
                {"--bots", "N", "how many bots (default 20)", .integer = &setup->bots,
                 .max = HOSTED_BOTS_MAX},
                MODEL_OPTION(*setup),
                {"--my-level", NULL, "bots with your own threshold in W/kg",
                 .flag = &options.my_level},
                {"--wait", NULL, "bots ease when far ahead, and lift their pace when you close",
                 .flag = &setup->bots_wait},
                SETUP_OPTIONS(*setup),
                {"--seed", "N", "the same seed gives the same bots", .seed = &setup->seed},
                BODY_CHANGE_OPTIONS(training->body, "for this ride, your"),
                {"--server", "URL", "train on this server, not a private one",
                 .text = &options.account.server},
                {"--user", "NAME", "who you are there (default: whoever logged in last)",
                 .text = &options.account.user},
                {"--time-scale", "N", "run a private server up to N times faster",
                 .number = &options.time_scale, .min = 1, .max = TIME_SCALE_MAX},
                RIDING_OPTIONS(options.riding),
                JSON_OPTION(options.account.json),
                {0},
            },
    };
    int exit_code;
    return options_parse(&usage, argc, argv, &exit_code) ? train(&usage, &options) : exit_code;
}
