#include "server/net/net.h"

#include "common/base/maths.h"
#include "common/base/memory.h"
#include "server/net/net_thread.h"

#include <sched.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    OTHER_FILES_MAX = 256, /* descriptors kept free for the database, race logs and commands */
    FILES_A_THREAD = 3,    /* that libwebsockets opens for itself */
    USUAL_THREADS_MAX = 12,
    SOCKETS_FOR_ONE_THREAD = 32,
};

const Error SERVER_IS_STOPPING = {ERR_BUSY, "the server is stopping"};

struct Net {
    NetCommons commons;
    Budgets budgets;
    int thread_count;
    NetThread *threads[NETWORK_THREADS_MAX];
};

/* A quarter of the cores are left to the races and the club, which need less than the sockets. */
int net_usual_thread_count(void)
{
    cpu_set_t allowed;
    int cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                    ? CPU_COUNT(&allowed)
                    : (int)sysconf(_SC_NPROCESSORS_ONLN);
    return clamp_int(cores - cores / 4, 1, USUAL_THREADS_MAX);
}

Net *net_create(int thread_count)
{
    Net *net = memory_zeroed(1, sizeof *net);
    net->thread_count = thread_count;
    net->commons.frames = frame_relay_create(thread_count);
    budgets_init(&net->budgets);
    return net;
}

static void take_frame(void *relay, RaceFrame *frame)
{
    frame_relay_send(relay, frame);
}

FrameSink net_frame_sink(Net *net)
{
    return (FrameSink){take_frame, net->commons.frames};
}

/* Each thread with an audience wakes for every frame and prepares the whole of it. So a second is
 * used from 32 sockets, a third from 128 and a fourth from 288, which keeps that a small share. */
static PeerHome *choose_home(void *context)
{
    const Net *net = context;
    int sockets = 0;
    for (int i = 0; i < net->thread_count; i++)
        sockets += net_thread_home(net->threads[i])->count;
    PeerHome *emptiest = net_thread_home(net->threads[0]);
    for (int i = 1; i < net->thread_count && sockets >= SOCKETS_FOR_ONE_THREAD * i * i; i++)
        if (net_thread_home(net->threads[i])->count < emptiest->count)
            emptiest = net_thread_home(net->threads[i]);
    return emptiest;
}

/* Also lowers the limit, since libwebsockets sizes its tables by it. */
static int claim_sockets(int thread_count)
{
    struct rlimit files = {0};
    getrlimit(RLIMIT_NOFILE, &files);
    int own_count = FILES_A_THREAD * (thread_count - 1);
    rlim_t wanted = CONNECTIONS_MAX + OTHER_FILES_MAX + own_count;
    files.rlim_cur = files.rlim_max < wanted ? files.rlim_max : wanted;
    setrlimit(RLIMIT_NOFILE, &files);
    int count = (int)files.rlim_cur - own_count;
    return count > 2 * OTHER_FILES_MAX ? count - OTHER_FILES_MAX : count / 2;
}

/* Debian's libwebsockets is built for one thread a context. Contexts share nothing but the log
 * level and two indexes of OpenSSL, which creating one sets. So all exist before any runs. */
bool net_start(Net *net, const NetOptions *options, Error *err)
{
    NetCommons *commons = &net->commons;
    commons->options = *options;
    commons->choose_home = choose_home;
    commons->chooser = net;
    commons->peers = peers_create(claim_sockets(net->thread_count));
    commons->budgets = &net->budgets;
    commons->http =
        (HttpCommons){options->web.requests, options->vitals, options->nodes,   commons->peers,
                      &net->budgets,         options->tls,    ride_files_open()};
    commons->client_tls = options->tls ? SSL_CTX_new(TLS_client_method()) : NULL;
    lws_set_log_level(0, NULL);
    bool ok = true;
    for (int i = 0; ok && i < net->thread_count; i++)
        ok = (net->threads[i] = net_thread_create(commons, i)) != NULL;
    if (!ok)
        close(options->listener);
    if (!ok || !net_thread_listen(net->threads[0], options->listener))
        return error_set(err, ERR_IO, "libwebsockets could not start");
    for (int i = 0; ok && i < net->thread_count; i++)
        ok = net_thread_start(net->threads[i]);
    return ok || error_set(err, ERR_IO, "cannot start %d network threads", net->thread_count);
}

void net_turn_away(Net *net, const Error *reason)
{
    net->commons.turning_away = reason;
}

void net_stop(Net *net)
{
    if (!net)
        return;
    net_turn_away(net, &SERVER_IS_STOPPING);
    net->commons.is_stopping = true;
    for (int i = 0; i < net->thread_count && net->threads[i]; i++) {
        Doorbell *doorbell = net_thread_home(net->threads[i])->doorbell;
        doorbell->ring(doorbell);
    }
    /* Any may ring another until it has ended. */
    for (int i = 0; i < net->thread_count; i++)
        net_thread_join(net->threads[i]);
    for (int i = 0; i < net->thread_count; i++) {
        net_thread_destroy(net->threads[i]);
        net->threads[i] = NULL;
    }
}

void net_destroy(Net *net)
{
    if (!net)
        return;
    net_stop(net);
    ride_files_close(net->commons.http.ride_files);
    SSL_CTX_free(net->commons.client_tls);
    peers_destroy(net->commons.peers);
    frame_relay_destroy(net->commons.frames);
    free(net);
}
