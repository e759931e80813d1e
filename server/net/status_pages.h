/* /health and /metrics. They are answered on a network thread, so that they work when the club
 * does not. */
#pragma once

#include "server/race/nodes.h"
#include "server/race/vitals.h"
#include "server/web/exchange.h"

/* Leaves the response empty for any other path. */
void status_pages_respond(WebExchange *exchange, const Vitals *vitals, NodeDirectory nodes);
