#include "server/cli/server.h"

#include "common/base/clock.h"
#include "common/base/log.h"
#include "common/base/random.h"
#include "common/base/text.h"
#include "proto/convert.h"
#include "server/api/command_socket.h"
#include "server/cli/config.h"
#include "server/club/invites.h"
#include "server/club/log_thread.h"
#include "server/club/parts.h"
#include "server/cluster/hub.h"
#include "server/store/club_folder.h"
#include "server/web/web_service.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { LOCK_PATIENCE_MS = 30000, LOCK_RETRY_MS = 20 };

typedef struct {
    const ServerOptions *options;
    uv_loop_t loop;
    uv_signal_t interrupt, terminate;
    uv_poll_t parent;

    DataFolder folder;
    Listener listener;
    Tls *tls;
    Store *store;
    Club *club;
    Api *api;
    Gateway *gateway;
    WebService *web;
    CommandSocket *commands;
    GatewayQueues gateway_queues;
    WebQueues web_queues;
    Queue *reports, *durable_reports;
    Runner *runner;
    LogThread *log_thread;
    Net *net;
    Hub *hub; /* NULL without --nats */
    Vitals vitals;
} Server;

/* Another command releases the lock soon, so wait for it. A running server, which answers on the
 * socket, never does. */
static bool lock_folder(DataFolder *folder, Error *err)
{
    for (int64_t deadline_ms = clock_monotonic_ms() + LOCK_PATIENCE_MS;
         !data_folder_lock(folder, err); clock_sleep_ms(LOCK_RETRY_MS)) {
        int other_server = command_socket_connect(data_folder_socket(folder));
        if (other_server >= 0)
            close(other_server);
        if (other_server >= 0 || err->code != ERR_BUSY || clock_monotonic_ms() > deadline_ms)
            return false;
    }
    return true;
}

static bool open_data(Server *server, Error *err)
{
    DataFolder *folder = &server->folder;
    if (server->options->private_ride)
        return (server->store = store_open(NULL, err));
    /* Damage is better found now than when a result has to be stored. */
    if (!data_folder_locate(folder, server->options->data, err) || !data_folder_open(folder, err) ||
        !lock_folder(folder, err) ||
        !(server->store = club_folder_open_store(folder, CHECK_EVERY_PAGE, err)))
        return false;
    Error why;
    if (!server->options->has_config && !config_write_example(folder, &why))
        log_warning("%s", why.message);
    return true;
}

/* Links carry the old key's pin, so its loss must not pass unnoticed. */
static void warn_of_a_lost_key(Server *server, const char *path)
{
    char url[ADDRESS_TEXT_SIZE];
    ServerAddress last = {0};
    if (!file_exists(path) &&
        store_get_setting(server->store, SETTING_SERVER_URL, url, sizeof url, NULL) &&
        address_parse(url, &last, NULL) && last.pinned)
        log_warning("%s is missing, so a new key is made and riders' links stop working; a backup "
                    "has the old one",
                    path);
}

static bool open_tls(Server *server, const Listener *bound, Error *err)
{
    const ServerOptions *options = server->options;
    ServerAddress *address = &server->listener.address;
    TlsOptions tls = {.certificate_path = options->machine.certificate,
                      .key_path = options->machine.key,
                      .listener = *bound,
                      .public_address = *address,
                      .domain = &options->domain,
                      .vitals = &server->vitals};
    data_folder_tls_identity(&server->folder, tls.own_path);
    if (!options->machine.certificate)
        warn_of_a_lost_key(server, tls.own_path);
    if (!path_join(tls.domain_path, server->folder.path, DOMAIN_CERTIFICATE_FILE, err) ||
        !path_join(tls.acme_folder, server->folder.path, ACME_FOLDER, err) ||
        !(server->tls = tls_open(&tls, err)))
        return false;
    /* Links keep the pin under a domain too, so that no trouble with a CA keeps the program out. */
    address->pinned = tls_pin(server->tls, address->pin);
    if (options->domain.name[0])
        text_copy(address->host, sizeof address->host, options->domain.name);
    return true;
}

static bool open_port(Server *server, Error *err)
{
    const ServerOptions *options = server->options;
    ServerAddress *address = &server->listener.address;
    Listener bound;
    if (!machine_listen(&options->machine, &server->listener, &bound, err))
        return false;
    if (options->machine.behind_proxy)
        return true;
    address->tls = options->tls || options->machine.certificate || options->domain.name[0] ||
                   (!server->listener.loopback && !options->machine.plain_text);
    return !address->tls || open_tls(server, &bound, err);
}

static Trust trust_of(const Server *server)
{
    const ServerOptions *options = server->options;
    return options->machine.behind_proxy                             ? TRUST_PROXY
           : options->machine.certificate || options->domain.name[0] ? TRUST_CA
           : server->tls                                             ? TRUST_OWN_AUTHORITY
                                                                     : TRUST_NO_TLS;
}

/* The key tells this club's races on NATS from another's. */
static bool join_cluster(Server *server, Error *err)
{
    const ServerOptions *options = server->options;
    if (!options->machine.nats.urls)
        return true;
    char text[32];
    int64_t key;
    if (!store_get_setting(server->store, SETTING_CLUSTER_KEY, text, sizeof text, err))
        return false;
    if (!text_to_integer(text, &key)) {
        key = (int64_t)random_fresh_seed();
        text_format(text, sizeof text, "%" PRId64, key);
        if (!store_set_setting(server->store, SETTING_CLUSTER_KEY, text, err))
            return false;
    }
    Terms terms = terms_of_this_program(key, options->time_scale, options->snapshot_hz);
    return (server->hub = hub_join(&options->machine.nats, &terms, &server->vitals, err));
}

static NodeDirectory nodes_of(const Server *server)
{
    return server->hub ? hub_directory(server->hub) : (NodeDirectory){0};
}

static bool start_api(Server *server, Error *err)
{
    const ServerOptions *options = server->options;
    if (!(server->club = club_create(server->store, &server->folder, options->registration, err)))
        return false;
    server->api = api_create(&(ApiOptions){.loop = &server->loop,
                                           .club = server->club,
                                           .registration = options->registration,
                                           .public_pages = options->public_pages,
                                           .snapshot_hz = options->snapshot_hz,
                                           .time_scale = options->time_scale,
                                           .trust = trust_of(server),
                                           .vitals = &server->vitals,
                                           .nodes = nodes_of(server)});
    server->web = web_service_start(&server->loop, server->api, server->web_queues,
                                    server->listener.address.tls, err);
    if (!server->web)
        return false;
    server->gateway = gateway_create(&server->loop, server->api, server->gateway_queues);
    return options->private_ride ||
           (server->commands = command_socket_open(&server->loop, server->api,
                                                   data_folder_socket(&server->folder), err));
}

static bool start_races(Server *server, Error *err)
{
    const ServerOptions *options = server->options;
    Hub *hub = server->hub;
    server->log_thread = log_thread_start(
        &(LogThreadOptions){.folder = options->private_ride ? NULL : &server->folder,
                            .reports = server->reports,
                            .durable = server->durable_reports,
                            .vitals = &server->vitals},
        err);
    server->runner = runner_start(
        &(RunnerOptions){.thread_count = options->machine.race_threads,
                         .reports = server->reports,
                         .frames = hub ? relay_frames(hub_relay(hub)) : net_frame_sink(server->net),
                         .time_scale = options->time_scale,
                         .frame_hz = options->snapshot_hz,
                         .silence_ms = LINK_SILENCE_MS,
                         .vitals = &server->vitals},
        err);
    return server->log_thread && server->runner &&
           (!hub || hub_find_races(hub, server->runner, server->reports, err));
}

static bool start_network(Server *server, Error *err)
{
    const MachineOptions *machine = &server->options->machine;
    Relay *relay = server->hub ? hub_relay(server->hub) : NULL;
    int listener = server->listener.descriptor;
    server->listener.descriptor = -1;
    return net_start(
        server->net,
        &(NetOptions){.listener = listener,
                      .tls = server->tls,
                      .proxies = &machine->proxies,
                      .site = {server->listener.address, machine->behind_proxy},
                      .vitals = &server->vitals,
                      .nodes = nodes_of(server),
                      .web = server->web_queues,
                      .club = server->gateway_queues,
                      .inputs = relay ? relay_inputs(relay) : runner_inputs(server->runner),
                      .time_scale = server->options->time_scale,
                      .on_audience = relay ? relay_count_audience : NULL,
                      .audience_context = relay},
        err);
}

static bool start_club(Server *server, Error *err)
{
    Hub *hub = server->hub;
    RacesOptions races = {.loop = &server->loop,
                          .orders = hub ? hub_orders(hub) : runner_orders(server->runner),
                          .custody = hub ? hub_custody(hub) : (Custody){0},
                          .reports = server->durable_reports,
                          .time_scale = server->options->time_scale,
                          .listener = api_race_listener(server->api),
                          .vitals = &server->vitals};
    return api_start_reporters(server->api, err) &&
           club_start_serving(server->club, races, server->options->nights_kept, err) &&
           (!hub ||
            hub_start(hub,
                      &(HubOptions){&server->loop, server->club, server->api,
                                    server->web_queues.requests, net_frame_sink(server->net)},
                      err));
}

static void on_parent(uv_poll_t *poll, int status, int events)
{
    (void)events;
    char ignored[256];
    if (status < 0 || read(STDIN_FILENO, ignored, sizeof ignored) == 0) {
        uv_poll_stop(poll);
        uv_stop(poll->loop);
    }
}

static bool watch_for_the_end(Server *server, Error *err)
{
    machine_stop_at(&server->loop, &server->terminate, SIGTERM);
    if (!server->options->private_ride) {
        machine_stop_at(&server->loop, &server->interrupt, SIGINT);
        return true;
    }
    /* Ctrl-C reaches the client too, which first wants to end its ride properly. */
    signal(SIGINT, SIG_IGN);
    if (uv_poll_init(&server->loop, &server->parent, STDIN_FILENO) != 0)
        return error_set(err, ERR_UNSUPPORTED, "a private server needs a pipe as standard input");
    uv_poll_start(&server->parent, UV_READABLE, on_parent);
    return true;
}

/* Until the club has an admin, each start prints a new link for one, and cancels the last. */
static bool offer_admin_link(Server *server, Error *err)
{
    InviteLink invite;
    if (!club_invite_first_admin(server->club, &invite, err))
        return false;
    if (!invite.code[0])
        return true;
    ServerAddress address = server->listener.address;
    char link[ADDRESS_TEXT_SIZE];
    text_copy(address.invite, sizeof address.invite, invite.code);
    log_info("the club has no admin yet; whoever first opens this link becomes it:");
    log_info("%s", address_format_invite(link, &address));
    return true;
}

static void announce_pages(Server *server)
{
    char url[ADDRESS_TEXT_SIZE], fingerprint[2 * SHA256_DIGEST_LENGTH + 1];
    const char *site = address_format_site(url, &server->listener.address);
    if (server->options->domain.name[0])
        log_info("the pages are at %s", site);
    else if (tls_authority_fingerprint(server->tls, fingerprint))
        log_info("browsers warn until --domain is set, or they install %s" AUTHORITY_PAGE
                 " (SHA-256 %s)",
                 site, fingerprint);
}

static bool announce(Server *server, Error *err)
{
    const ServerOptions *options = server->options;
    char url[ADDRESS_TEXT_SIZE];
    address_format_url(url, &server->listener.address);
    Session guest;
    if (options->private_ride
            ? !club_add_guest(server->club, &guest, err)
            : !club_set_server_url(server->club, url, err) || !offer_admin_link(server, err))
        return false;
    machine_announce(&server->listener);
    if (options->private_ride) {
        printf("token %s\n", guest.token);
        fflush(stdout);
        return true;
    }

    log_info("the club's data is in %s", server->folder.path);
    announce_pages(server);
    if (server->listener.loopback && !options->machine.public_address)
        log_info("only this computer can connect; --listen 0.0.0.0:%d lets others in",
                 server->listener.address.port);
    if (options->registration == REGISTRATION_INVITE)
        log_info("riders register with a link from `paceline-server invite create`");
    if (options->time_scale != 1)
        log_warning("races run at up to %g times real time", options->time_scale);
    return true;
}

/* It may use the disk's reserve, so that a full disk stops no start. */
static bool start(Server *server, Error *err)
{
    store_allow_reserve(server->store, true);
    bool ok = open_port(server, err) && join_cluster(server, err) &&
              watch_for_the_end(server, err) && start_api(server, err) &&
              start_races(server, err) && start_network(server, err) && start_club(server, err) &&
              announce(server, err) && (!server->tls || tls_start_renewing(server->tls, err));
    store_allow_reserve(server->store, false);
    return ok;
}

/* Threads stop in the order in which a finish passes through them, so that one on its way is still
 * logged, stored and announced. */
static bool stop(Server *server, Error *err)
{
    command_socket_close(server->commands);
    bool is_all_kept = hub_hand_over(server->hub, err);
    runner_stop(server->runner);
    hub_stop_races(server->hub);
    is_all_kept &= log_thread_stop(server->log_thread, err);
    club_stop_serving(server->club);
    api_stop(server->api);
    hub_stop_nodes(server->hub);
    gateway_close(server->gateway);
    net_stop(server->net);
    tls_close(server->tls);
    gateway_destroy(server->gateway);
    web_service_stop(server->web);
    hub_destroy(server->hub);
    machine_close_handle(&server->interrupt);
    machine_close_handle(&server->terminate);
    machine_close_handle(&server->parent);
    uv_run(&server->loop, UV_RUN_DEFAULT);
    uv_loop_close(&server->loop);

    api_destroy(server->api);
    club_destroy(server->club);
    runner_destroy(server->runner);
    race_reports_destroy(server->durable_reports);
    race_reports_destroy(server->reports);
    net_destroy(server->net);
    gateway_queues_destroy(&server->gateway_queues);
    web_queues_destroy(&server->web_queues);
    store_close(server->store);
    if (server->listener.descriptor >= 0)
        close(server->listener.descriptor);
    data_folder_close(&server->folder);
    return is_all_kept;
}

bool server_run(const ServerOptions *options, Error *err)
{
    Server server = {.options = options, .folder.descriptor = -1, .listener.descriptor = -1};
    if (uv_loop_init(&server.loop) != 0)
        return file_error(err, "start", "an event loop");
    machine_prepare_process(&options->machine);
    signal(SIGXFSZ, SIG_IGN); /* a quota is a full disk, and no reason to end a race */
    server.vitals.club_beat_ms = clock_monotonic_ms();
    server.net = net_create(options->machine.network_threads);
    server.gateway_queues = gateway_queues_create(options->machine.network_threads);
    server.web_queues = web_queues_create(options->machine.network_threads);
    server.reports = queue_create(sizeof(RaceReport), RACE_REPORTS_MAX);
    server.durable_reports = queue_create(sizeof(RaceReport), RACE_REPORTS_MAX);
    bool ok = open_data(&server, err) && start(&server, err);
    if (ok)
        uv_run(&server.loop, UV_RUN_DEFAULT);
    return stop(&server, ok ? err : NULL) && ok;
}
