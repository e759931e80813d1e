/* A node's end of its line: it stands where the club would for the node's network threads. While
 * the hub is away it keeps every connection, and answers for the hub from the races' rolls. */
#pragma once

#include "server/cluster/line.h"
#include "server/cluster/stream.h"

typedef struct Uplink Uplink;

/* The queues are borrowed. */
Uplink *uplink_create(Broker *broker, GatewayQueues club, WebQueues web, Vitals *vitals);
/* Waits a moment for the hub, so that the first riders are not told that it is away. */
bool uplink_start(Uplink *uplink, Error *err);
/* For one other thread. Reads the rolls that are new, and so waits for NATS. */
void uplink_fetch_rolls(void *uplink, const Contents *contents);
/* Once the network threads have ended. */
void uplink_destroy(Uplink *uplink);
