/* The hub's races. It takes the club's orders: an event's go to its courier, and training's to the
 * hub's own race threads. It also clears the stream of what no race needs. */
#pragma once

#include "server/club/custody.h"
#include "server/cluster/courier.h"

typedef struct Dispatch Dispatch;

/* Reads the orders of the races that the stream has, and so waits for NATS. `reports` is the log
 * thread's. */
Dispatch *dispatch_open(Broker *broker, OrderSink training, Queue *reports, Error *err);
/* These four are for the club's thread. */
OrderSink dispatch_orders(Dispatch *dispatch);
Custody dispatch_custody(Dispatch *dispatch);
void dispatch_end_custody(Dispatch *dispatch); /* of the races that the club has not adopted */
void dispatch_post_roll(Dispatch *dispatch, RaceId race, Buffer *roll);
/* With the Dispatch, for one other thread, from the end of custody until the stop. */
void dispatch_sweep(void *context, const Contents *contents);
/* Nothing more is reported after this. Its sink stays safe. */
void dispatch_stop(Dispatch *dispatch);
void dispatch_destroy(Dispatch *dispatch);
