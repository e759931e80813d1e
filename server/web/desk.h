/* Answers HTTP on the club's loop. Each request under /api becomes a caller of the one table of
 * tasks, so roles and checks are those of the wire. */
#pragma once

#include "server/api/api.h"
#include "server/web/exchange.h"

typedef struct Desk Desk;

/* `is_secure`: browsers reach the server by TLS. */
Desk *desk_create(uv_loop_t *loop, Api *api, bool is_secure);
WebQueues desk_queues(const Desk *desk);
/* Once the network thread has ended. The memory goes when the loop next runs. */
void desk_destroy(Desk *desk);
