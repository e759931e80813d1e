/* A node: network and race threads with no club, which they reach through NATS. */
#include "common/base/clock.h"
#include "common/base/log.h"
#include "proto/convert.h"
#include "server/cli/commands.h"
#include "server/cli/config.h"
#include "server/cli/machine.h"
#include "server/cluster/member.h"
#include "server/cluster/uplink.h"

#include <string.h>
#include <unistd.h>

enum { RIDERS_GONE_WITHIN_MS = 3000, RIDERS_POLL_MS = 20 };

typedef struct {
    const MachineOptions *options;
    const char *name;
    uv_loop_t loop;
    uv_signal_t interrupt, terminate;
    Listener listener;
    Tls *tls;
    Member *member;
    Runner *runner;
    Uplink *uplink;
    Net *net;
    GatewayQueues gateway_queues;
    WebQueues web_queues;
    Vitals vitals;
} Node;

/* A certificate of its own making would match no link's pin, and no browser would take it. */
static bool open_port(Node *node, Error *err)
{
    const MachineOptions *options = node->options;
    Listener bound;
    if (!machine_listen(options, &node->listener, &bound, err))
        return false;
    if (!options->certificate)
        return bound.loopback || options->behind_proxy || options->plain_text ||
               error_set(err, ERR_DENIED,
                         "beyond loopback a node needs --certificate and --key, or --behind-proxy");
    node->listener.address.tls = true;
    return (node->tls = tls_open(
                &(TlsOptions){options->certificate, options->key, .vitals = &node->vitals}, err)) &&
           tls_start_renewing(node->tls, err);
}

static void ask_to_stop(void *context)
{
    (void)context;
    kill(getpid(), SIGTERM);
}

/* So that riders dial again, and their proxy finds a node that has their race. */
static void note_cut_off(void *context, bool is_cut_off)
{
    static const Error CUT_OFF = {ERR_BUSY, "this server has lost touch with the others"};
    net_turn_away(((Node *)context)->net, is_cut_off ? &CUT_OFF : NULL);
}

static bool start_network(Node *node, Error *err)
{
    const MachineOptions *options = node->options;
    Relay *relay = member_relay(node->member);
    int listener = node->listener.descriptor;
    node->listener.descriptor = -1;
    return net_start(node->net,
                     &(NetOptions){.listener = listener,
                                   .tls = node->tls,
                                   .proxies = &options->proxies,
                                   .site = {node->listener.address, options->behind_proxy},
                                   .vitals = &node->vitals,
                                   .nodes = member_directory(node->member),
                                   .web = node->web_queues,
                                   .club = node->gateway_queues,
                                   .inputs = relay_inputs(relay),
                                   .time_scale = member_terms(node->member).time_scale,
                                   .on_audience = relay_count_audience,
                                   .audience_context = relay},
                     err);
}

static bool start(Node *node, Error *err)
{
    const MachineOptions *options = node->options;
    if (!open_port(node, err) ||
        !(node->member = member_join(
              &(MemberOptions){options->nats, node->name, &node->vitals, .stop = ask_to_stop,
                               .note_cut_off = note_cut_off, .context = node},
              err)))
        return false;
    machine_stop_at(&node->loop, &node->interrupt, SIGINT);
    machine_stop_at(&node->loop, &node->terminate, SIGTERM);
    Terms terms = member_terms(node->member);
    node->runner = runner_start(&(RunnerOptions){.thread_count = options->race_threads,
                                                 .frames = relay_frames(member_relay(node->member)),
                                                 .time_scale = terms.time_scale,
                                                 .frame_hz = (int)terms.snapshot_hz,
                                                 .silence_ms = LINK_SILENCE_MS,
                                                 .vitals = &node->vitals},
                                err);
    node->uplink = uplink_create(member_broker(node->member), node->gateway_queues,
                                 node->web_queues, &node->vitals);
    if (!node->runner || !uplink_start(node->uplink, err) ||
        !member_start(node->member, node->runner, net_frame_sink(node->net),
                      (ContentsWatcher){uplink_fetch_rolls, node->uplink}, err) ||
        !start_network(node, err))
        return false;
    machine_announce(&node->listener);
    return true;
}

/* The races go first, so that riders reconnect while they are paused. */
static bool drain(Node *node, Error *err)
{
    log_info("draining");
    bool ok = member_drain(node->member, err);
    net_turn_away(node->net, &SERVER_IS_STOPPING);
    for (int64_t until_ms = clock_monotonic_ms() + RIDERS_GONE_WITHIN_MS;
         node->vitals.connections > 0 && clock_monotonic_ms() < until_ms;)
        clock_sleep_ms(RIDERS_POLL_MS);
    return ok;
}

static void stop(Node *node)
{
    member_drain(node->member, NULL);
    runner_stop(node->runner);
    member_stop(node->member);
    net_stop(node->net);
    uplink_destroy(node->uplink);
    member_destroy(node->member);
    runner_destroy(node->runner);
    net_destroy(node->net);
    tls_close(node->tls);
    gateway_queues_destroy(&node->gateway_queues);
    web_queues_destroy(&node->web_queues);
    machine_close_handle(&node->interrupt);
    machine_close_handle(&node->terminate);
    uv_run(&node->loop, UV_RUN_DEFAULT);
    uv_loop_close(&node->loop);
    if (node->listener.descriptor >= 0)
        close(node->listener.descriptor);
}

static bool run_node(const MachineOptions *options, const char *name, Error *err)
{
    Node node = {options, name, .listener.descriptor = -1};
    if (uv_loop_init(&node.loop) != 0)
        return file_error(err, "start", "an event loop");
    machine_prepare_process(options);
    node.net = net_create(options->network_threads);
    node.gateway_queues = gateway_queues_create(options->network_threads);
    node.web_queues = web_queues_create(options->network_threads);
    bool ok = start(&node, err);
    if (ok)
        uv_run(&node.loop, UV_RUN_DEFAULT);
    ok = ok && drain(&node, err);
    stop(&node);
    return ok;
}

static bool check_name(const char *name, Error *err)
{
    const char *const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.";
    size_t length = strlen(name);
    if (length == 0 || length >= NODE_NAME_SIZE || strspn(name, letters) < length || *name == '-')
        return error_set(err, ERR_MALFORMED, "--name takes up to %d letters, digits, -, _ and dots",
                         NODE_NAME_SIZE - 1);
    return strcmp(name, HUB_NAME) != 0 ||
           error_set(err, ERR_CONFLICT, "--name: " HUB_NAME " is what `serve --nats` is called");
}

static int check_and_run(const Usage *usage, MachineOptions *options, const char *name)
{
    Error err;
    if (!name || !options->nats.urls)
        return options_mistake(usage, "a node needs --nats and --name");
    if (!check_name(name, &err) || !machine_options_complete(options, &err))
        return options_mistake(usage, "%s", err.message);
    return run_node(options, name, &err) ? EXIT_DONE : log_failure(&err);
}

int command_node(int argc, char **argv)
{
    MachineOptions options = {0};
    const char *config = NULL, *name = NULL;
    const Option table[] = {
        {"--config", "FILE", "an INI file of the options below", .text = &config},
        {"--name", "NAME", "what `nodes` calls this machine", .text = &name},
        NATS_OPTIONS(options, "the hub's NATS servers"),
        ADDRESS_OPTIONS(options),
        SECURITY_OPTIONS(options),
        THREAD_OPTIONS(options),
        {0}};
    const Usage usage = {"paceline-server node",
                         "Carries riders and runs races for a hub. Ctrl-C hands them over.",
                         "paceline-server node --nats nats://127.0.0.1:4222 --name north --listen "
                         "127.0.0.1:7461",
                         table};
    int exit_code;
    if (!options_parse(&usage, argc, argv, &exit_code))
        return exit_code;
    Arena arena = {0};
    if (config_read_beneath(config, &usage, 1, argc, argv, &arena, &exit_code))
        exit_code = check_and_run(&usage, &options, name);
    arena_free(&arena);
    return exit_code;
}
