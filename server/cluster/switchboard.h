/* The hub's end of every node's line. To the club, each node is one more network. */
#pragma once

#include "server/cluster/line.h"

typedef struct Switchboard Switchboard;

/* On the club's loop. HTTP requests go into `web_requests`. */
Switchboard *switchboard_create(Broker *broker, uv_loop_t *loop, Api *api, Queue *web_requests);
bool switchboard_start(Switchboard *switchboard, Error *err);
/* Sends what the club has delivered, tells the nodes that the hub has gone, and disconnects their
 * callers. */
void switchboard_stop(Switchboard *switchboard);
/* Once the web service has stopped, and before the loop's last run. */
void switchboard_destroy(Switchboard *switchboard);
