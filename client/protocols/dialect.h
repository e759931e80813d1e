/* What we want of a trainer, put into the commands of its protocol. Pure. */
#pragma once

#include "client/protocols/ftms.h"

enum { DIALECT_OPENINGS_MAX = 2, DIALECT_ORDERS = 3 };

typedef enum { PROTOCOL_NONE, PROTOCOL_FTMS, PROTOCOL_FEC, PROTOCOL_WAHOO } Protocol;

typedef struct {
    SensorRoad road;
    double target_w; /* above 0, it stands instead of the road */
    double mass_kg;  /* 0 selects the usual rider */
} Demand;

/* A protocol, and what this trainer has turned out to lack. */
typedef struct {
    Protocol protocol;
    bool lacks_slopes, lacks_targets;
    bool wants_short_levels;
    FtmsRange levels, watts; /* all zero if it gave none */
} Dialect;

/* The commands that begin a conversation. Size 0 past the last. */
TrainerCommand dialect_opening(const Dialect *dialect, int index);
/* To be sent in this order, some empty. The last is never empty, and selects the trainer's mode. */
void dialect_orders(const Dialect *dialect, const Demand *demand,
                    TrainerCommand out[DIALECT_ORDERS]);
/* Learns from the refusal of a command that began with `op`. True if there is now another way. */
bool dialect_adapt(Dialect *dialect, uint8_t op, CommandResult result);
