#include "common/base/log.h"
#include "server/cli/commands.h"
#include "server/cli/config.h"
#include "server/cli/course_argument.h"
#include "server/cli/server.h"
#include "server/club/backups.h"
#include "server/net/net.h"

#include <malloc.h>
#include <pthread.h>

enum { HEAPS_MAX = 4, THREAD_STACK_BYTES = 2 * 1024 * 1024 };

static const char *find_mistake(const ServerOptions *options, const char *domain)
{
    if (domain && options->behind_proxy)
        return "with --behind-proxy the proxy has the certificate; give its name as "
               "--public-address, and no --domain";
    if (domain && options->plain_text)
        return "--plain-text contradicts --domain";
    if (!options->certificate != !options->key)
        return "--certificate and --key go together";
    if (options->plain_text && (options->tls || options->certificate))
        return "--plain-text contradicts --tls and --certificate";
    if (options->behind_proxy && (options->tls || options->certificate || !options->public_address))
        return "--behind-proxy needs --public-address, and leaves TLS to the proxy";
    if (options->private_ride && (options->data || options->listen || options->tls ||
                                  options->certificate || options->public_address || domain))
        return "a private server keeps no data and chooses its own address";
    return NULL;
}

/* glibc would set aside 64 MB of address space for each thread's heap and 8 MB for its stack, which
 * together is all that a server capped at 1 GB has. */
static void spare_address_space(void)
{
    mallopt(M_ARENA_MAX, HEAPS_MAX);
    pthread_attr_t defaults;
    pthread_attr_init(&defaults);
    pthread_attr_setstacksize(&defaults, THREAD_STACK_BYTES);
    pthread_setattr_default_np(&defaults);
    pthread_attr_destroy(&defaults);
}

static int serve(const Usage *usage, ServerOptions *options, const char *proxies,
                 const char *domain)
{
    const char *mistake = find_mistake(options, domain);
    if (mistake)
        return options_mistake(usage, "%s", mistake);
    Error err;
    if (domain && !domain_settings_complete(&options->domain, domain, &err))
        return options_mistake(usage, "%s", err.message);
    if (domain && options->certificate)
        log_warning("with --certificate no CA is asked, and --domain only goes into links");
    if (options->behind_proxy &&
        !proxies_parse(&options->proxies, proxies ? proxies : PROXIES_ON_THIS_MACHINE, &err))
        return options_mistake(usage, "--trusted-proxies: %s", err.message);
    if (proxies && !options->behind_proxy)
        log_warning("no proxy is believed without --behind-proxy");
    if (options->private_ride)
        options->registration = REGISTRATION_CLOSED;
    if (!options->network_threads)
        options->network_threads = options->private_ride ? 1 : net_usual_thread_count();
    if (!options->listen)
        options->listen = options->private_ride ? "127.0.0.1:0" : domain ? "0.0.0.0" : "127.0.0.1";
    spare_address_space();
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
    const char *config = NULL, *proxies = NULL, *domain = NULL;
    int registration = REGISTRATION_INVITE, public_pages = true, exit_code;
    enum { COMMAND_LINE_ONLY = 2 };
    const Option table[] = {
        {"--config", "FILE", "an INI file of the options below (default: the data folder's)",
         .text = &config},
        {"--private", NULL, "for the client's own use: one ride, and nothing kept",
         .flag = &options.private_ride},
        DATA_OPTION(options.data),
        {"--listen", "HOST:PORT", "default 127.0.0.1:7460; 0.0.0.0 is everyone; port 0 picks one",
         .text = &options.listen},
        {"--public-address", "HOST:PORT", "what riders connect to, if that is another address",
         .text = &options.public_address},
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
        {"--plain-text", NULL, "use no TLS even beyond loopback", .flag = &options.plain_text},
        {"--certificate", "FILE", "a PEM chain from a CA, instead of the server's own",
         .text = &options.certificate},
        {"--key", "FILE", "that certificate's private key", .text = &options.key},
        {"--behind-proxy", NULL, "a proxy does the TLS and sets X-Forwarded-For",
         .flag = &options.behind_proxy},
        {"--trusted-proxies", "LIST",
         "their addresses or ranges (default " PROXIES_ON_THIS_MACHINE ")", .text = &proxies},
        {"--snapshot-hz", "N", "updates a second to each rider (default 20)",
         .integer = &options.snapshot_hz, .min = 5, .max = TICK_HZ},
        {"--network-threads", "N", "how many threads share the connections (default: by the cores)",
         .integer = &options.network_threads, .min = 1, .max = NETWORK_THREADS_MAX},
        {"--time-scale", "N", "run races up to N times faster, for rehearsals",
         .number = &options.time_scale, .min = 0.1, .max = TIME_SCALE_MAX},
        {0}};
    const Usage usage = {"paceline-server serve", "Runs the server until Ctrl-C.",
                         "paceline-server serve --listen 0.0.0.0:7460", table};
    if (!options_parse(&usage, argc, argv, &exit_code))
        return exit_code;

    Error err;
    Arena arena = {0};
    char own_config[PATH_SIZE];
    if (!config && !options.private_ride)
        config = config_find(options.data, own_config);
    options.has_config = config;
    if (config && !config_read(config, table + COMMAND_LINE_ONLY, &arena, &err)) {
        exit_code = log_failure(&err);
    } else if (options_parse(&usage, argc, argv, &exit_code)) { /* again, to win over the file */
        options.registration = registration;
        options.public_pages = public_pages && !options.private_ride;
        exit_code = serve(&usage, &options, proxies, domain);
    }
    arena_free(&arena);
    return exit_code;
}
