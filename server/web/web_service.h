/* Answers HTTP on the club's loop. Each request under /api becomes a caller of the one table of
 * tasks, so roles and checks are those of the wire. */
#pragma once

#include "server/api/api.h"
#include "server/web/exchange.h"

typedef struct WebService WebService;

/* `is_secure`: browsers reach the server by TLS. */
WebService *web_service_start(uv_loop_t *loop, Api *api, bool is_secure, Error *err);
WebQueues web_service_queues(const WebService *service);
/* Once the network thread has ended. The memory goes when the loop next runs. */
void web_service_stop(WebService *service);
