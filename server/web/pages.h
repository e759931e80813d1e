/* The files under pages/, compiled in. */
#pragma once

#include "server/web/exchange.h"

/* False if the exchange's path is none of them. */
bool pages_respond(WebExchange *exchange);
