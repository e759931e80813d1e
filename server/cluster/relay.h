/* Inputs and frames between machines. It stands between this machine's network and race threads:
 * what is for a race or a rider here goes straight on, and the rest goes by NATS. Training is
 * always on the hub. */
#pragma once

#include "server/cluster/broker.h"
#include "server/race/runner.h"

typedef struct Relay Relay;

Relay *relay_create(Broker *broker, bool is_hub);
OrderSink relay_inputs(Relay *relay); /* for the network */
FrameSink relay_frames(Relay *relay); /* for the races */
/* As the network gains (+1) or loses (-1) an audience for a race. It never waits. */
void relay_count_audience(void *relay, RaceId race, int change);
/* With the ways on to this machine's races and network. Call it before either has work. */
bool relay_start(Relay *relay, OrderSink races, FrameSink network, Error *err);
/* Whether the race is run here: 0 if not, and otherwise a number that is higher than that of
 * whoever ran it before, whose frames are then dropped. */
void relay_set_term(Relay *relay, RaceId race, uint64_t term);
/* For a race on another machine, without waiting for a batch. */
void relay_publish_input(Broker *broker, RaceOrder input);
/* Once it returns, nothing more comes from other machines. Its sinks stay safe. */
void relay_stop(Relay *relay);
void relay_destroy(Relay *relay);
