/* The hub's end of one race that runs anywhere, on a thread of its own: it writes the club's orders
 * to their tape, and turns the journal back into the reports that a race on this machine would
 * make. */
#pragma once

#include "common/base/shared_bytes.h"
#include "server/cluster/tape.h"

typedef struct Courier Courier;

/* For the log thread's `reports`. The first order that it is sent must open the race. */
Courier *courier_create(Broker *broker, Queue *reports, RaceId race);
/* For a race that was opened before the hub started. Takes `orders`, read to its end, and the hold
 * on `log`, which is the hub's copy so far or NULL. The race was opened with `opened_bytes` of it.
 * Every outcome is reported again. */
void courier_adopt(Courier *courier, Tape orders, size_t opened_bytes, SharedBytes *log);
/* If it cannot, the race is reported lost. */
void courier_start(Courier *courier);
RaceId courier_race(const Courier *courier);
/* It never waits for NATS. After ORDER_DISCARD nothing more is reported. */
void courier_send(Courier *courier, const RaceOrder *order);
bool courier_is_done(Courier *courier);
/* Takes the race's newest roll, for the nodes. */
void courier_post_roll(Courier *courier, Buffer *roll);
/* Tries once more to write the orders that wait. */
void courier_stop(Courier *courier);
void courier_destroy(Courier *courier);
