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

static BtStep step_of(const BtTree *tree, int number)
{
    const BtNode *node = tree->nodes[number];
    BtStep step = {
        {node->test, node->test}, node->act, node->kind, BT_FAILURE, number + 1, tree->count};
    if (step.first == step.after)
        return step;
    const BtStep *child = &tree->steps[step.first];
    if (node->kind == BT_KIND_MAYBE) {
        memcpy(step.tests, child->tests, sizeof step.tests);
        step.refusal = BT_SUCCESS;
    } else if (node->kind == BT_KIND_SEQUENCE && child->kind == BT_KIND_CONDITION) {
        step.tests[0] = child->tests[0];
        step.first = child->after;
    }
    return step;
}

static void number_nodes(BtTree *tree, const BtNode *node)
{
    assert(tree->count < BT_NODES_MAX);
    int number = tree->count++;
    tree->nodes[number] = node;
    for (const BtNode *child = node->children; child && child->kind != BT_KIND_END; child++)
        number_nodes(tree, child);
    tree->steps[number] = step_of(tree, number);
}

void bt_compile(BtTree *tree, const BtNode *root)
{
    tree->count = 0;
    number_nodes(tree, root);
}

static void halt(const Walk *walk, size_t number)
{
    for (size_t inner = number; inner < walk->tree->steps[number].after; inner++) {
        const BtNode *node = walk->tree->nodes[inner];
        if (walk->running[inner] && node->halt)
            node->halt(walk->agent);
        walk->running[inner] = 0;
    }
}

/* Ticks a branch whose test, if it has one, has said yes. */
typedef BtStatus Branch(const Walk *walk, size_t number);
static Branch *const BRANCHES[BT_KIND_COUNT];

/* Records how a node's child ended, and passes that on. */
static BtStatus record_status(const Walk *walk, size_t number, size_t child, BtStatus status)
{
    walk->running[number] = status == BT_RUNNING ? (uint8_t)child : 0;
    return status;
}

static inline BtStatus enter(const Walk *walk, size_t number)
{
    const BtStep *step = &walk->tree->steps[number];
    if (step->act)
        return record_status(walk, number, 1, step->act(walk->agent, !walk->running[number]));
    return BRANCHES[step->kind](walk, number);
}

/* Inlined, so that each kind of branch has its own calls for the processor to predict. */
__attribute__((always_inline)) static inline BtStatus tick(const Walk *walk, size_t number)
{
    const BtStep *step = &walk->tree->steps[number];
    if (!walk->running[number])
        return step->tests[0] && !step->tests[0](walk->agent) ? step->refusal : enter(walk, number);
    if (!step->tests[1] || step->tests[1](walk->agent))
        return enter(walk, number);
    halt(walk, number);
    return step->refusal;
}

static BtStatus tick_condition(const Walk *walk, size_t number)
{
    (void)walk, (void)number;
    return BT_SUCCESS;
}

static BtStatus tick_guard(const Walk *walk, size_t number)
{
    return record_status(walk, number, number + 1, tick(walk, number + 1));
}

static BtStatus tick_maybe(const Walk *walk, size_t number)
{
    BtStatus status = enter(walk, number + 1);
    return record_status(walk, number, number + 1, status == BT_FAILURE ? BT_SUCCESS : status);
}

static BtStatus tick_sequence(const Walk *walk, size_t number)
{
    const BtStep *steps = walk->tree->steps;
    size_t child = walk->running[number] ? walk->running[number] : steps[number].first;
    for (; child < steps[number].after; child = steps[child].after) {
        BtStatus status = tick(walk, child);
        if (status != BT_SUCCESS)
            return record_status(walk, number, child, status);
    }
    return record_status(walk, number, 0, BT_SUCCESS);
}

static BtStatus tick_selector(const Walk *walk, size_t number)
{
    const BtStep *steps = walk->tree->steps;
    for (size_t child = number + 1, end = steps[number].after; child < end;
         child = steps[child].after) {
        BtStatus status = tick(walk, child);
        if (status == BT_FAILURE)
            continue;
        if (walk->running[number] > child)
            halt(walk, walk->running[number]);
        return record_status(walk, number, child, status);
    }
    return record_status(walk, number, 0, BT_FAILURE);
}

static BtStatus tick_parallel(const Walk *walk, size_t number)
{
    const BtStep *steps = walk->tree->steps;
    BtStatus overall = BT_SUCCESS;
    for (size_t child = number + 1, end = steps[number].after; child < end;
         child = steps[child].after) {
        BtStatus status = tick(walk, child);
        if (status == BT_FAILURE) {
            halt(walk, number);
            return BT_FAILURE;
        }
        if (status == BT_RUNNING)
            overall = BT_RUNNING;
    }
    return record_status(walk, number, 1, overall);
}

static double weight_of(const Walk *walk, size_t number, int nth_child)
{
    const BtNode *node = walk->tree->nodes[number];
    return node->weigh ? node->weigh(walk->agent, nth_child) : node->weights[nth_child];
}

static size_t draw_child(const Walk *walk, size_t number)
{
    const BtStep *steps = walk->tree->steps;
    size_t end = steps[number].after, child = number + 1;
    double total = 0;
    for (int i = 0; child < end; child = steps[child].after)
        total += weight_of(walk, number, i++);
    double draw = random_unit(walk->random) * total;
    child = number + 1;
    for (int i = 0; steps[child].after < end; child = steps[child].after)
        if ((draw -= weight_of(walk, number, i++)) < 0)
            break;
    return child;
}

static BtStatus tick_random(const Walk *walk, size_t number)
{
    size_t child = walk->running[number] ? walk->running[number] : draw_child(walk, number);
    return record_status(walk, number, child, tick(walk, child));
}

static Branch *const BRANCHES[BT_KIND_COUNT] = {
    [BT_KIND_CONDITION] = tick_condition, [BT_KIND_GUARD] = tick_guard,
    [BT_KIND_MAYBE] = tick_maybe,         [BT_KIND_SEQUENCE] = tick_sequence,
    [BT_KIND_SELECTOR] = tick_selector,   [BT_KIND_PARALLEL] = tick_parallel,
    [BT_KIND_RANDOM] = tick_random,
};

BtStatus bt_tick(const BtTree *tree, BtMemory *memory, BtAgent *agent, Random *random)
{
    return tick(&(Walk){tree, memory->running, agent, random}, 0);
}

void bt_active_path(const BtTree *tree, const BtMemory *memory, char path[BT_PATH_SIZE])
{
    const char *separator = "";
    path[0] = '\0';
    for (int number = 0; number < tree->count; number++) {
        const BtNode *node = tree->nodes[number];
        if (!memory->running[number] || !node->name)
            continue;
        size_t length = strlen(path);
        text_format(path + length, BT_PATH_SIZE - length, "%s%s", separator, node->name);
        separator = node->kind == BT_KIND_ACTION ? "+" : "/";
    }
}
