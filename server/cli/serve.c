#include "common/base/log.h"
#include "server/cli/commands.h"
#include "server/cli/config.h"
#include "server/cli/course_argument.h"
#include "server/cli/server.h"
#include "server/club/backups.h"

static const char *find_mistake(const ServerOptions *options, const char *domain)
{
    const MachineOptions *machine = &options->machine;
    if (domain && machine->behind_proxy)
        return "with --behind-proxy the proxy has the certificate; give its name as "
               "--public-address, and no --domain";
    if (domain && machine->plain_text)
        return "--plain-text contradicts --domain";
    if (options->tls && machine->plain_text)
        return "--plain-text contradicts --tls";
    if (options->tls && machine->behind_proxy)
        return "--behind-proxy leaves TLS to the proxy";
    if (options->private_ride &&
        (options->data || machine->listen || options->tls || machine->certificate ||
         machine->public_address || machine->nats.urls || domain))
        return "a private server keeps no data and chooses its own address";
    return NULL;
}

static int serve(const Usage *usage, ServerOptions *options, const char *domain)
{
    MachineOptions *machine = &options->machine;
    const char *mistake = find_mistake(options, domain);
    if (mistake)
        return options_mistake(usage, "%s", mistake);
    if (options->private_ride) {
        options->registration = REGISTRATION_CLOSED;
        machine->listen = "127.0.0.1:0";
        machine->network_threads = machine->race_threads = 1;
    }
    if (domain && !machine->listen)
        machine->listen = "0.0.0.0";
    Error err;
    if (!machine_options_complete(machine, &err) ||
        (domain && !domain_settings_complete(&options->domain, domain, &err)))
        return options_mistake(usage, "%s", err.message);
    if (domain && machine->certificate)
        log_warning("with --certificate no CA is asked, and --domain only goes into links");
    return server_run(options, &err) ? EXIT_DONE : log_failure(&err);
}

int command_serve(int argc, char **argv)
{
    static const char *const registrations[] = {"closed", "invite", "open", NULL};
    static const char *const readers[] = {"members", "public", NULL};
    ServerOptions options = {.snapshot_hz = 20,
                             .nights_kept = NIGHTS_KEPT_USUALLY,
                             .time_scale = 1,
                             .domain = {.directory_url = LETS_ENCRYPT_URL,
                                        .http_port = HTTP_PORT,
                                        .tls_port = HTTPS_PORT}};
    const char *config = NULL, *domain = NULL;
    int registration = REGISTRATION_INVITE, public_pages = true, exit_code;
    enum { COMMAND_LINE_ONLY = 2 };
    const Option table[] = {
        {"--config", "FILE", "an INI file of the options below (default: the data folder's)",
         .text = &config},
        {"--private", NULL, "for the client's own use: one ride, and nothing kept",
         .flag = &options.private_ride},
        DATA_OPTION(options.data),
        ADDRESS_OPTIONS(options.machine),
        {"--domain", "NAME", "listen for everyone, with a certificate from a CA; accepts its terms",
         .text = &domain},
        {"--acme-email", "ADDRESS", "where that CA may write (default hostmaster@NAME)",
         .text = &options.domain.email},
        {"--acme-directory", "URL", "the CA (default Let's Encrypt)",
         .text = &options.domain.directory_url},
        {"--acme-http-port", "N", "where its check of port 80 arrives; 0 is never (default 80)",
         .integer = &options.domain.http_port, .min = 0, .max = UINT16_MAX},
        {"--acme-tls-port", "N", "the same for port 443 (default 443)",
         .integer = &options.domain.tls_port, .min = 0, .max = UINT16_MAX},
        {"--registration", NULL, "who may make an account (default invite)",
         .choice = &registration, .choices = registrations},
        {"--pages", NULL, "who may read races and results on the web (default public)",
         .choice = &public_pages, .choices = readers},
        {"--backups", "N", "how many nightly backups to keep; 0 makes none (default 5)",
         .integer = &options.nights_kept, .max = NIGHTS_KEPT_MAX},
        {"--tls", NULL, "use TLS on loopback too, as everywhere else", .flag = &options.tls},
        SECURITY_OPTIONS(options.machine),
        {"--snapshot-hz", "N", "updates a second to each rider (default 20)",
         .integer = &options.snapshot_hz, .min = 5, .max = TICK_HZ},
        THREAD_OPTIONS(options.machine),
        NATS_OPTIONS(options.machine, "be the hub of several machines, through these NATS servers"),
        {"--time-scale", "N", "run races up to N times faster, for rehearsals",
         .number = &options.time_scale, .min = 0.1, .max = TIME_SCALE_MAX},
        {0}};
    const Usage usage = {"paceline-server serve", "Runs the server until Ctrl-C.",
                         "paceline-server serve --listen 0.0.0.0:7460", table};
    if (!options_parse(&usage, argc, argv, &exit_code))
        return exit_code;

    Arena arena = {0};
    char own_config[PATH_SIZE];
    if (!config && !options.private_ride)
        config = config_find(options.data, own_config);
    options.has_config = config;
    if (config_read_beneath(config, &usage, COMMAND_LINE_ONLY, argc, argv, &arena, &exit_code)) {
        options.registration = registration;
        options.public_pages = public_pages && !options.private_ride;
        exit_code = serve(&usage, &options, domain);
    }
    arena_free(&arena);
    return exit_code;
}
