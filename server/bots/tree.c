/* The node kinds. */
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

static BtStep step_of(const BtTree *tree, int number, int first, int end)
{
    const BtNode *node = tree->nodes[number];
    BtStep step = {{node->test, node->test}, node->act, node->kind, BT_FAILURE, first, end, first};
    if (first == end)
        return step;
    const BtStep *child = &tree->steps[first];
    if (node->kind == BT_KIND_MAYBE) {
        memcpy(step.tests, child->tests, sizeof step.tests);
        step.refusal = BT_SUCCESS;
    } else if (node->kind == BT_KIND_SEQUENCE && child->kind == BT_KIND_CONDITION) {
        step.tests[0] = child->tests[0];
        step.start++;
    }
    return step;
}

static void number_descendants(BtTree *tree, int number)
{
    int first = tree->count;
    for (const BtNode *child = tree->nodes[number]->children; child && child->kind != BT_KIND_END;
         child++) {
        assert(tree->count < BT_NODES_MAX);
        tree->nodes[tree->count++] = child;
    }
    int end = tree->count;
    for (int child = end - 1, tested_end = end; child >= first; child--) {
        number_descendants(tree, child);
        BtStep *step = &tree->steps[child];
        tested_end = step->tests[0] && step->refusal == BT_FAILURE ? tested_end : child;
        step->tested_end = (uint8_t)tested_end;
    }
    tree->steps[number] = step_of(tree, number, first, end);
}

void bt_compile(BtTree *tree, const BtNode *root)
{
    tree->nodes[0] = root;
    tree->count = 1;
    number_descendants(tree, 0);
}

static void halt(const Walk *walk, size_t number)
{
    const BtStep *step = &walk->tree->steps[number];
    const BtNode *node = walk->tree->nodes[number];
    if (walk->running[number] && node->halt)
        node->halt(walk->agent);
    walk->running[number] = 0;
    for (size_t child = step->first; child < step->end; child++)
        if (walk->running[child])
            halt(walk, child);
}

/* Ticks a branch whose test, if it has one, has said yes. `running` is its byte of the memory. */
typedef BtStatus Branch(const Walk *walk, const BtStep *step, uint8_t *running);
static Branch *const BRANCHES[BT_KIND_COUNT];

/* Records how a node's child ended, and passes that on. */
static BtStatus record_status(uint8_t *running, size_t child, BtStatus status)
{
    *running = status == BT_RUNNING ? (uint8_t)child : 0;
    return status;
}

static inline BtStatus enter(const Walk *walk, const BtStep *step, uint8_t *running)
{
    if (step->act)
        return record_status(running, 1, step->act(walk->agent, !*running));
    return BRANCHES[step->kind](walk, step, running);
}

/* Inlined, so that each kind of branch has its own calls for the processor to predict. */
__attribute__((always_inline)) static inline BtStatus tick(const Walk *walk, const BtStep *step,
                                                           uint8_t *running)
{
    if (!*running)
        return step->tests[0] && !step->tests[0](walk->agent) ? step->refusal
                                                              : enter(walk, step, running);
    if (!step->tests[1] || step->tests[1](walk->agent))
        return enter(walk, step, running);
    halt(walk, (size_t)(running - walk->running));
    return step->refusal;
}

__attribute__((always_inline)) static inline BtStatus tick_node(const Walk *walk, size_t number)
{
    return tick(walk, &walk->tree->steps[number], &walk->running[number]);
}

static BtStatus tick_condition(const Walk *walk, const BtStep *step, uint8_t *running)
{
    (void)walk, (void)step;
    return record_status(running, 0, BT_SUCCESS);
}

static BtStatus tick_guard(const Walk *walk, const BtStep *step, uint8_t *running)
{
    return record_status(running, step->first, tick_node(walk, step->first));
}

static BtStatus tick_maybe(const Walk *walk, const BtStep *step, uint8_t *running)
{
    BtStatus status = enter(walk, &walk->tree->steps[step->first], &walk->running[step->first]);
    return record_status(running, step->first, status == BT_FAILURE ? BT_SUCCESS : status);
}

static BtStatus tick_sequence(const Walk *walk, const BtStep *step, uint8_t *running)
{
    for (size_t child = *running ? *running : step->start; child < step->end; child++) {
        BtStatus status = tick_node(walk, child);
        if (status != BT_SUCCESS)
            return record_status(running, child, status);
    }
    return record_status(running, 0, BT_SUCCESS);
}

/* The first of these idle nodes whose test says yes, or `end`. Most of a tick is spent here. It is
 * unrolled so that each call has one target. */
static inline const BtStep *first_to_say_yes(const BtStep *step, const BtStep *end,
                                             const BtAgent *agent)
{
#pragma GCC unroll 24
    for (int i = 0; i < 24; i++, step++)
        if (step == end || step->tests[0](agent))
            return step;
    while (step != end && !step->tests[0](agent))
        step++;
    return step;
}

static BtStatus tick_selector(const Walk *walk, const BtStep *step, uint8_t *running)
{
    const BtStep *steps = walk->tree->steps;
    for (size_t child = step->first; child < step->end; child++) {
        size_t end = steps[child].tested_end;
        end = *running >= child && *running < end ? *running : end;
        child = (size_t)(first_to_say_yes(&steps[child], &steps[end], walk->agent) - steps);
        if (child == step->end)
            break;
        BtStatus status = child < end ? enter(walk, &steps[child], &walk->running[child])
                                      : tick_node(walk, child);
        if (status == BT_FAILURE)
            continue;
        if (*running > child)
            halt(walk, *running);
        return record_status(running, child, status);
    }
    return record_status(running, 0, BT_FAILURE);
}

static BtStatus tick_parallel(const Walk *walk, const BtStep *step, uint8_t *running)
{
    const BtStep *child = &walk->tree->steps[step->first], *end = &walk->tree->steps[step->end];
    BtStatus overall = BT_SUCCESS;
    for (uint8_t *child_running = &walk->running[step->first]; child < end;
         child++, child_running++) {
        BtStatus status = tick(walk, child, child_running);
        if (status == BT_FAILURE) {
            halt(walk, (size_t)(running - walk->running));
            return BT_FAILURE;
        }
        if (status == BT_RUNNING)
            overall = BT_RUNNING;
    }
    return record_status(running, 1, overall);
}

static double weight_of(const Walk *walk, const BtNode *node, int nth_child)
{
    return node->weigh ? node->weigh(walk->agent, nth_child) : node->weights[nth_child];
}

__attribute__((noinline)) static size_t draw_child(const Walk *walk, const BtStep *step)
{
    const BtNode *node = walk->tree->nodes[step - walk->tree->steps];
    int count = step->end - step->first, drawn = 0;
    double total = 0;
    for (int i = 0; i < count; i++)
        total += weight_of(walk, node, i);
    double draw = random_unit(walk->random) * total;
    for (; drawn + 1 < count; drawn++)
        if ((draw -= weight_of(walk, node, drawn)) < 0)
            break;
    return (size_t)step->first + (size_t)drawn;
}

static BtStatus tick_random(const Walk *walk, const BtStep *step, uint8_t *running)
{
    size_t child = *running ? *running : draw_child(walk, step);
    return record_status(running, child, tick_node(walk, child));
}

static Branch *const BRANCHES[BT_KIND_COUNT] = {
    [BT_KIND_CONDITION] = tick_condition, [BT_KIND_GUARD] = tick_guard,
    [BT_KIND_MAYBE] = tick_maybe,         [BT_KIND_SEQUENCE] = tick_sequence,
    [BT_KIND_SELECTOR] = tick_selector,   [BT_KIND_PARALLEL] = tick_parallel,
    [BT_KIND_RANDOM] = tick_random,
};

BtStatus bt_tick(const BtTree *tree, BtMemory *memory, BtAgent *agent, Random *random)
{
    return tick(&(Walk){tree, memory->running, agent, random}, tree->steps, memory->running);
}

/* Takes what goes before this node's name, and returns what goes before the next. */
static const char *add_to_path(const BtTree *tree, const BtMemory *memory, int number,
                               const char *separator, char path[BT_PATH_SIZE])
{
    const BtNode *node = tree->nodes[number];
    if (!memory->running[number])
        return separator;
    if (node->name) {
        size_t length = strlen(path);
        text_format(path + length, BT_PATH_SIZE - length, "%s%s", separator, node->name);
        separator = node->kind == BT_KIND_ACTION ? "+" : "/";
    }
    for (int child = tree->steps[number].first; child < tree->steps[number].end; child++)
        separator = add_to_path(tree, memory, child, separator, path);
    return separator;
}

void bt_active_path(const BtTree *tree, const BtMemory *memory, char path[BT_PATH_SIZE])
{
    path[0] = '\0';
    add_to_path(tree, memory, 0, "", path);
}
