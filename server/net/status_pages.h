/* Health, and metrics for Prometheus. They need no other thread, so they can tell of a stuck one.
 */
#pragma once

#include "server/race/vitals.h"
#include "server/web/exchange.h"

/* Leaves the response empty for any other path. */
void status_pages_respond(WebExchange *exchange, const Vitals *vitals);
