/* A behaviour-tree engine. A tree is constant data that all its agents share, and each agent
 * has a BtMemory of what it left running. Ticking allocates nothing. */
#pragma once

#include "common/base/random.h"

#include <stdbool.h>

enum { BT_NODES_MAX = 128, BT_PATH_SIZE = 128 };

typedef enum { BT_FAILURE, BT_SUCCESS, BT_RUNNING } BtStatus;

/* What conditions and actions work on. Whoever writes them defines it. */
typedef struct BtAgent BtAgent;

typedef enum {
    BT_KIND_END, /* closes a list of children */
    BT_KIND_ACTION,
    BT_KIND_CONDITION,
    BT_KIND_GUARD,
    BT_KIND_MAYBE,
    BT_KIND_SEQUENCE,
    BT_KIND_SELECTOR,
    BT_KIND_PARALLEL,
    BT_KIND_RANDOM,
    BT_KIND_COUNT
} BtKind;

typedef struct BtNode {
    BtKind kind;
    const char *name; /* in the active path, unless NULL */
    bool (*test)(const BtAgent *agent);
    BtStatus (*act)(BtAgent *agent, bool starting);
    void (*halt)(BtAgent *agent);
    const struct BtNode *children;
    const double *weights; /* of a random node's children, unless it has `weigh` */
    double (*weigh)(const BtAgent *agent, int child);
} BtNode;

/* clang-format off */
#define BT_CHILDREN(...) .children = (const BtNode[]){__VA_ARGS__, {BT_KIND_END}}

/* `starting` is true unless the action was left running by the last tick. */
#define BT_DO(action) {BT_KIND_ACTION, #action, .act = (action)}
/* `on_halt` is called if the action is displaced while running, after its successor's tick. */
#define BT_DO_OR_HALT(action, on_halt) {BT_KIND_ACTION, #action, .act = (action), .halt = (on_halt)}
/* Succeeds or fails. At the head of a sequence, it is asked only on the way in. */
#define BT_IF(condition) {BT_KIND_CONDITION, .test = (condition)}
/* Asks on every tick; when the answer is no, halts its child and fails. */
#define BT_WHILE(condition, ...) {BT_KIND_GUARD, .test = (condition), BT_CHILDREN(__VA_ARGS__)}
/* Succeeds where its child fails, so that a parallel node goes on without it. */
#define BT_MAYBE(...) {BT_KIND_MAYBE, BT_CHILDREN(__VA_ARGS__)}
/* Each child in turn until one fails, resuming at the one left running. */
#define BT_SEQUENCE(name, ...) {BT_KIND_SEQUENCE, name, BT_CHILDREN(__VA_ARGS__)}
/* The first child that does not fail, tried from the top on every tick. */
#define BT_SELECTOR(name, ...) {BT_KIND_SELECTOR, name, BT_CHILDREN(__VA_ARGS__)}
/* Every child on every tick, until all succeed together or one fails. */
#define BT_PARALLEL(name, ...) {BT_KIND_PARALLEL, name, BT_CHILDREN(__VA_ARGS__)}
/* One child, drawn by BT_WEIGHTS, and kept for as long as it runs. */
#define BT_RANDOM(name, odds, ...)                                                                 \
    {BT_KIND_RANDOM, name, .weights = (odds), BT_CHILDREN(__VA_ARGS__)}
/* The same, with odds that depend on the agent; children count from 0. */
#define BT_RANDOM_BY(name, odds, ...)                                                              \
    {BT_KIND_RANDOM, name, .weigh = (odds), BT_CHILDREN(__VA_ARGS__)}
#define BT_WEIGHTS(...) ((const double[]){__VA_ARGS__})
/* clang-format on */

/* What a tick needs of a node. Most of a tick is tests that say no, so a node takes over the test
 * that its first child would begin with, and such a branch is never entered. */
typedef struct {
    bool (*tests[2])(const BtAgent *agent); /* while idle, and while running; or NULL */
    BtStatus (*act)(BtAgent *agent, bool starting);
    uint8_t kind;       /* BtKind */
    uint8_t refusal;    /* BtStatus, when the test says no */
    uint8_t first, end; /* of its children */
    uint8_t start;      /* the child to begin with, when the test says yes */
    uint8_t tested_end; /* the first sibling from here on that cannot fail by its idle test */
} BtStep;

/* A tree's nodes, numbered so that memory can be a small array, and siblings are in a row. */
typedef struct {
    BtStep steps[BT_NODES_MAX];
    const BtNode *nodes[BT_NODES_MAX];
    int count;
} BtTree;

/* All zero has nothing running. */
typedef struct {
    uint8_t running[BT_NODES_MAX]; /* 0 if idle; else a node's running child, or 1 */
} BtMemory;

/* The nodes must outlive the tree. */
void bt_compile(BtTree *tree, const BtNode *root);
BtStatus bt_tick(const BtTree *tree, BtMemory *memory, BtAgent *agent, Random *random);
/* The names from the root to what is running, such as "turn/pull"; "+" joins parallel branches. */
void bt_active_path(const BtTree *tree, const BtMemory *memory, char path[BT_PATH_SIZE]);
