/* All that `serve --nats` adds to a server. The club, the network and the race threads work as they
 * do alone, and only reach each other by other ways. */
#pragma once

#include "server/api/api.h"
#include "server/club/custody.h"
#include "server/cluster/member.h"

typedef struct Hub Hub;

Hub *hub_join(const BrokerAddress *address, const Terms *terms, Vitals *vitals, Error *err);
Relay *hub_relay(const Hub *hub);
NodeDirectory hub_directory(const Hub *hub);

/* Before the club starts serving, with the two that follow. `reports` is the log thread's. */
bool hub_find_races(Hub *hub, Runner *runner, Queue *reports, Error *err);
OrderSink hub_orders(const Hub *hub);
Custody hub_custody(const Hub *hub);

typedef struct {
    uv_loop_t *loop;
    Club *club;
    Api *api;
    Queue *web_requests;
    FrameSink network;
} HubOptions;

/* Once the club serves. */
bool hub_start(Hub *hub, const HubOptions *options, Error *err);

/* Each of these accepts NULL, and they come in this order. */
bool hub_hand_over(Hub *hub, Error *err); /* before the race threads stop */
void hub_stop_races(Hub *hub);            /* after them, and before the log thread */
void hub_stop_nodes(Hub *hub);            /* after the api */
void hub_destroy(Hub *hub);               /* after the network and the web; then run the loop */
