#include "client/platform/steps.h"

#include "common/base/memory.h"

typedef struct {
    LoopStep *step;
    void *context; /* NULL once it is removed */
} Stepped;

static Stepped *steps;
static size_t count, capacity;

void loop_add(LoopStep *step, void *context)
{
    steps = memory_reserve(steps, &capacity, count + 1, sizeof *steps);
    steps[count++] = (Stepped){step, context};
    loop_wake();
}

void loop_remove(void *context)
{
    for (size_t i = 0; i < count; i++)
        if (steps[i].context == context)
            steps[i].context = NULL;
}

void steps_run(int64_t now_ms)
{
    for (size_t i = 0; i < count; i++)
        if (steps[i].context)
            steps[i].step(steps[i].context, now_ms);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (steps[i].context)
            steps[kept++] = steps[i];
    count = kept;
}

bool steps_are_left(void)
{
    return count > 0;
}
