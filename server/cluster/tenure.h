/* This machine's time with one race, on a thread of its own: it rebuilds the race from its tapes,
 * claims it by writing to its journal, passes it the hub's orders and journals its reports. It ends
 * when the journal is found to have another writer, or on handing the race over. */
#pragma once

#include "server/cluster/relay.h"
#include "server/cluster/roster.h"
#include "server/cluster/stream.h"

typedef struct {
    Broker *broker;
    Roster *roster;
    Relay *relay;
    OrderSink races;
    double time_scale;
    void (*changed)(void *context); /* on its thread, when its stage has */
    void *context;
} TenureOptions;

typedef enum {
    TENURE_STARTING,
    TENURE_RUNNING,
    TENURE_LEAVING,
    TENURE_RACE_IS_OVER, /* it is held until the hub has stored it, so that nobody tries again */
    TENURE_GONE,
} TenureStage;

typedef struct Tenure Tenure;

/* `contents` lists the race's tapes. NULL if there is no thread to be had. */
Tenure *tenure_start(const TenureOptions *options, RaceId race, const Contents *contents);
TenureStage tenure_stage(const Tenure *tenure);
/* Pauses the race, journals the last of it and drops it; or if `is_wanted` is false, only drops
 * it. */
void tenure_give_up(Tenure *tenure, bool is_wanted);
/* At TENURE_GONE, or once the race threads have stopped. */
void tenure_destroy(Tenure *tenure);
