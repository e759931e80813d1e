/* A node's copy of each race's newest roll. They are fetched ahead of need, as NATS may be away
 * when the hub is. */
#pragma once

#include "server/api/gateway.h"
#include "server/cluster/stream.h"

typedef struct RollShelf RollShelf;

RollShelf *roll_shelf_create(Broker *broker);
void roll_shelf_destroy(RollShelf *shelf);
/* On one thread, which waits for NATS. */
void roll_shelf_refresh(RollShelf *shelf, const Contents *contents);
/* On any: standby_answer, with these rolls. */
Delivery roll_shelf_answer(RollShelf *shelf, const Arrival *opening, const Buffer *request);
