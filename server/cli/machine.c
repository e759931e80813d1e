#include "server/cli/machine.h"

#include "common/base/endpoint.h"
#include "common/base/log.h"
#include "common/base/maths.h"

#include <malloc.h>
#include <pthread.h>
#include <stdio.h>

enum { HEAPS_MAX = 4, THREAD_STACK_BYTES = 2 * 1024 * 1024, GIVEN_BACK_FROM_BYTES = 256 * 1024 };

static const char *find_mistake(const MachineOptions *options)
{
    if (!options->certificate != !options->key)
        return "--certificate and --key go together";
    if (options->plain_text && options->certificate)
        return "--plain-text contradicts --certificate";
    if (options->behind_proxy && (options->certificate || !options->public_address))
        return "--behind-proxy needs --public-address, and leaves TLS to the proxy";
    if (!options->nats.urls && (options->nats.credentials_path || options->nats.ca_path))
        return "--nats-credentials and --nats-ca need --nats";
    return NULL;
}

bool machine_options_complete(MachineOptions *options, Error *err)
{
    const char *mistake = find_mistake(options), *proxies = options->proxy_list;
    if (mistake)
        return error_set(err, ERR_MALFORMED, "%s", mistake);
    if (options->behind_proxy &&
        !proxies_parse(&options->proxies, proxies ? proxies : PROXIES_ON_THIS_MACHINE, err))
        return error_prefix(err, "--trusted-proxies");
    if (proxies && !options->behind_proxy)
        log_warning("no proxy is believed without --behind-proxy");
    if (!options->listen)
        options->listen = "127.0.0.1";
    if (!options->network_threads)
        options->network_threads = net_usual_thread_count();
    if (!options->race_threads)
        options->race_threads = clamp_int((int)uv_available_parallelism(), 1, RACE_THREADS_MAX);
    return true;
}

void machine_prepare_process(const MachineOptions *options)
{
    /* glibc would set aside 64 MB of address space for each thread's heap and 8 MB for its stack,
     * which together is all that a server capped at 1 GB has. */
    mallopt(M_ARENA_MAX, HEAPS_MAX);
    pthread_attr_t defaults;
    pthread_attr_init(&defaults);
    pthread_attr_setstacksize(&defaults, THREAD_STACK_BYTES);
    pthread_setattr_default_np(&defaults);
    pthread_attr_destroy(&defaults);
    /* And it would keep the 19 MiB of a password hash for each worker. */
    mallopt(M_MMAP_THRESHOLD, GIVEN_BACK_FROM_BYTES);
    if (options->nats.urls)
        broker_prepare_process();
}

bool machine_listen(const MachineOptions *options, Listener *listener, Listener *bound, Error *err)
{
    ServerAddress *address = &listener->address;
    if (!listener_open(listener, options->listen, err))
        return false;
    *bound = *listener;
    address->tls = options->behind_proxy;
    if (options->behind_proxy)
        address->port = HTTPS_PORT;
    return !options->public_address || endpoint_parse(options->public_address, address->host,
                                                      sizeof address->host, &address->port, err);
}

void machine_announce(const Listener *listener)
{
    char url[ADDRESS_TEXT_SIZE];
    printf("listening on %s\n", address_format_url(url, &listener->address));
    fflush(stdout);
    if (!listener->loopback && !listener->address.tls)
        log_warning("without TLS, anyone on the way can read passwords");
}

static void on_signal(uv_signal_t *watcher, int number)
{
    (void)number;
    uv_stop(watcher->loop);
}

void machine_stop_at(uv_loop_t *loop, uv_signal_t *watcher, int signal_number)
{
    uv_signal_init(loop, watcher);
    uv_signal_start(watcher, on_signal, signal_number);
}

void machine_close_handle(void *handle)
{
    if (((uv_handle_t *)handle)->loop)
        uv_close(handle, NULL);
}
