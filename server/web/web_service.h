/* Takes HTTP requests through the one table of tasks, so that roles and checks are those of the
 * wire. On the club's loop it only decides whose turn it is: workers read bodies and write
 * responses. Organisers go before members, and members before visitors. Within a tier, whoever has
 * asked least of late goes first. */
#pragma once

#include "server/api/api.h"
#include "server/web/exchange.h"

#include <uv.h>

typedef struct WebService WebService;

/* The queues are borrowed. `is_secure`: browsers reach the server by TLS. */
WebService *web_service_start(uv_loop_t *loop, Api *api, WebQueues queues, bool is_secure,
                              Error *err);
/* Once the network threads have ended. The memory goes when the loop next runs. */
void web_service_stop(WebService *service);
