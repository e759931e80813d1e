/* What a node answers while the hub is away: enough for a rider of a race under way to come back to
 * it, by a login that the hub put on the race's roll. All else is refused as busy. */
#pragma once

#include "server/api/gateway.h"
#include "server/api/roll.h"

#define HUB_AWAY_SENTENCE "the club's main server is not answering; try again in a moment"

/* `opening` has the connection's state. An empty request is one that was too large to keep. */
Delivery standby_answer(Roll *const *rolls, int roll_count, const Arrival *opening,
                        const Buffer *request);
Delivery standby_hang_up(uint32_t connection, const Error *why);
