/* The machines of a cluster, as each last described itself. */
#pragma once

#include "common/base/error.h"

#include <stdint.h>

enum { NODES_MAX = 64, NODE_NAME_SIZE = 33, NODE_EVENTS_MAX = 64, NODE_FAULT_SIZE = 128 };

typedef struct {
    char name[NODE_NAME_SIZE]; /* letters, digits, -, _ and dots */
    bool is_hub, is_draining;
    bool is_silent;  /* it went without a word; only its name and a fault are given */
    int connections; /* WebSockets that it carries */
    int race_riders; /* people and bots in the races that it runs */
    uint32_t events[NODE_EVENTS_MAX];
    int event_count;
    char fault[NODE_FAULT_SIZE]; /* as its /health has it; empty when all is well */
} NodeFacts;

/* Any thread may call these, and neither waits. All zero on a server with no cluster. */
typedef struct {
    void *context;
    /* In the order of their names, the hub included. Returns how many. */
    int (*list)(void *context, NodeFacts nodes[NODES_MAX]);
    /* Asks a node to hand over its races, send its riders to the others, and exit. A silent one is
     * taken off the list. */
    bool (*drain)(void *context, const char *name, Error *err);
} NodeDirectory;
