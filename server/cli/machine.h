/* What `serve` and `node` have in common: a port for riders, threads, and perhaps NATS. */
#pragma once

#include "common/base/options.h"
#include "server/cluster/broker.h"
#include "server/net/listener.h"
#include "server/net/net.h"

#include <uv.h>

typedef struct {
    const char *listen;
    const char *public_address; /* HOST[:PORT] for links, when not the one listened on */
    const char *certificate, *key;
    bool plain_text;
    bool behind_proxy; /* which does the TLS, and says where each connection is from */
    const char *proxy_list;
    Proxies proxies; /* those that are believed; none unless it is behind one */
    int network_threads, race_threads;
    BrokerAddress nats;
} MachineOptions;

/* clang-format off */
#define ADDRESS_OPTIONS(machine) \
    {"--listen", "HOST:PORT", "default 127.0.0.1:7460; 0.0.0.0 is everyone; port 0 picks one", \
     .text = &(machine).listen}, \
    {"--public-address", "HOST:PORT", "what riders connect to, if that is another address", \
     .text = &(machine).public_address}
#define SECURITY_OPTIONS(machine) \
    {"--plain-text", NULL, "use no TLS even beyond loopback", .flag = &(machine).plain_text}, \
    {"--certificate", "FILE", "a PEM chain from a CA", .text = &(machine).certificate}, \
    {"--key", "FILE", "that certificate's private key", .text = &(machine).key}, \
    {"--behind-proxy", NULL, "a proxy does the TLS and sets X-Forwarded-For", \
     .flag = &(machine).behind_proxy}, \
    {"--trusted-proxies", "LIST", "their addresses or ranges (default " PROXIES_ON_THIS_MACHINE ")", \
     .text = &(machine).proxy_list}
#define THREAD_OPTIONS(machine) \
    {"--network-threads", "N", "how many threads share the connections (default: by the cores)", \
     .integer = &(machine).network_threads, .min = 1, .max = NETWORK_THREADS_MAX}, \
    {"--race-threads", "N", "how many share the races (default: by the cores)", \
     .integer = &(machine).race_threads, .min = 1, .max = RACE_THREADS_MAX}
#define NATS_OPTIONS(machine, help) \
    {"--nats", "URL,...", help, .text = &(machine).nats.urls}, \
    {"--nats-credentials", "FILE", "holds user:password for NATS", \
     .text = &(machine).nats.credentials_path}, \
    {"--nats-ca", "FILE", "the authority behind NATS's certificates, if the system lacks it", \
     .text = &(machine).nats.ca_path}
/* clang-format on */

/* Checks the options against each other, and fills in the usual values. */
bool machine_options_complete(MachineOptions *options, Error *err);
/* Before any thread starts. */
void machine_prepare_process(const MachineOptions *options);
/* `listener` gets the address that riders use, with `tls` set if a proxy does that, and `bound` the
 * one that is listened on. */
bool machine_listen(const MachineOptions *options, Listener *listener, Listener *bound, Error *err);
/* The first line of output, which scripts wait for. */
void machine_announce(const Listener *listener);
/* Makes the signal stop the loop. */
void machine_stop_at(uv_loop_t *loop, uv_signal_t *watcher, int signal_number);
/* Accepts one that was never started. */
void machine_close_handle(void *handle);
