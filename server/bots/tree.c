/* The node kinds. A node's first child has the next number, and each sibling follows `after`. */
#include "server/bots/tree.h"

#include "common/base/text.h"

#include <assert.h>
#include <string.h>

typedef struct {
    const BtTree *tree;
    uint8_t *running;
    BtAgent *agent;
    Random *random;
} Walk;

static void number_nodes(BtTree *tree, const BtNode *node)
{
    assert(tree->count < BT_NODES_MAX);
    int number = tree->count++;
    tree->nodes[number] = *node;
    for (const BtNode *child = node->children; child && child->kind != BT_KIND_END; child++)
        number_nodes(tree, child);
    tree->after[number] = (uint8_t)tree->count;
}

void bt_compile(BtTree *tree, const BtNode *root)
{
    tree->count = 0;
    number_nodes(tree, root);
}

static void halt(const Walk *walk, int number)
{
    for (int inner = number; inner < walk->tree->after[number]; inner++) {
        const BtNode *node = &walk->tree->nodes[inner];
        if (walk->running[inner] && node->halt)
            node->halt(walk->agent);
        walk->running[inner] = 0;
    }
}

static BtStatus tick_branch(const Walk *walk, int number);

/* Records how a node's child ended, and passes that on. */
static BtStatus settle(const Walk *walk, int number, int child, BtStatus status)
{
    walk->running[number] = status == BT_RUNNING ? (uint8_t)child : 0;
    return status;
}

/* Most of a tick is conditions that say no, so those are answered without another call. */
static inline BtStatus tick(const Walk *walk, int number)
{
    const BtNode *node = &walk->tree->nodes[number];
    if (node->test && !node->test(walk->agent)) {
        if (walk->running[number])
            halt(walk, number);
        return BT_FAILURE;
    }
    if (node->kind == BT_KIND_ACTION)
        return settle(walk, number, 1, node->act(walk->agent, !walk->running[number]));
    return node->kind == BT_KIND_CONDITION ? BT_SUCCESS : tick_branch(walk, number);
}

static BtStatus tick_sequence(const Walk *walk, int number)
{
    const uint8_t *after = walk->tree->after;
    int child = walk->running[number] ? walk->running[number] : number + 1;
    for (; child < after[number]; child = after[child]) {
        BtStatus status = tick(walk, child);
        if (status != BT_SUCCESS)
            return settle(walk, number, child, status);
    }
    return settle(walk, number, 0, BT_SUCCESS);
}

static BtStatus tick_selector(const Walk *walk, int number)
{
    const uint8_t *after = walk->tree->after;
    for (int child = number + 1; child < after[number]; child = after[child]) {
        BtStatus status = tick(walk, child);
        if (status == BT_FAILURE)
            continue;
        if (walk->running[number] > child)
            halt(walk, walk->running[number]);
        return settle(walk, number, child, status);
    }
    return settle(walk, number, 0, BT_FAILURE);
}

static BtStatus tick_parallel(const Walk *walk, int number)
{
    const uint8_t *after = walk->tree->after;
    BtStatus overall = BT_SUCCESS;
    for (int child = number + 1; child < after[number]; child = after[child]) {
        BtStatus status = tick(walk, child);
        if (status == BT_FAILURE) {
            halt(walk, number);
            return BT_FAILURE;
        }
        if (status == BT_RUNNING)
            overall = BT_RUNNING;
    }
    return settle(walk, number, 1, overall);
}

static double weight_of(const Walk *walk, int number, int nth_child)
{
    const BtNode *node = &walk->tree->nodes[number];
    return node->weigh ? node->weigh(walk->agent, nth_child) : node->weights[nth_child];
}

static int draw_child(const Walk *walk, int number)
{
    const uint8_t *after = walk->tree->after;
    double total = 0;
    for (int child = number + 1, i = 0; child < after[number]; child = after[child])
        total += weight_of(walk, number, i++);
    double draw = random_unit(walk->random) * total;
    int child = number + 1;
    for (int i = 0; after[child] < after[number]; child = after[child])
        if ((draw -= weight_of(walk, number, i++)) < 0)
            break;
    return child;
}

static BtStatus tick_branch(const Walk *walk, int number)
{
    switch (walk->tree->nodes[number].kind) {
    case BT_KIND_GUARD:
        return settle(walk, number, number + 1, tick(walk, number + 1));
    case BT_KIND_MAYBE: {
        BtStatus status = tick(walk, number + 1);
        return settle(walk, number, number + 1, status == BT_FAILURE ? BT_SUCCESS : status);
    }
    case BT_KIND_SEQUENCE:
        return tick_sequence(walk, number);
    case BT_KIND_SELECTOR:
        return tick_selector(walk, number);
    case BT_KIND_PARALLEL:
        return tick_parallel(walk, number);
    case BT_KIND_RANDOM: {
        int child = walk->running[number] ? walk->running[number] : draw_child(walk, number);
        return settle(walk, number, child, tick(walk, child));
    }
    default:
        return BT_FAILURE;
    }
}

BtStatus bt_tick(const BtTree *tree, BtMemory *memory, BtAgent *agent, Random *random)
{
    return tick(&(Walk){tree, memory->running, agent, random}, 0);
}

void bt_active_path(const BtTree *tree, const BtMemory *memory, char path[BT_PATH_SIZE])
{
    const char *separator = "";
    path[0] = '\0';
    for (int number = 0; number < tree->count; number++) {
        const BtNode *node = &tree->nodes[number];
        if (!memory->running[number] || !node->name)
            continue;
        size_t length = strlen(path);
        text_format(path + length, BT_PATH_SIZE - length, "%s%s", separator, node->name);
        separator = node->kind == BT_KIND_ACTION ? "+" : "/";
    }
}
