#include "server/cluster/chore.h"

#include "common/base/memory.h"
#include "common/base/queue.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

struct Chore {
    const char *thread_name;
    ChoreTurn *turn;
    void *context;
    Queue *rings; /* of one, as more would say nothing more */
    pthread_t thread;
    bool is_running;
    atomic_bool is_stopping;
};

Chore *chore_create(const char *thread_name, ChoreTurn *turn, void *context)
{
    Chore *chore = memory_zeroed(1, sizeof *chore);
    *chore = (Chore){thread_name, turn, context, queue_create(1, 1)};
    return chore;
}

static void *run(void *context)
{
    Chore *chore = context;
    pthread_setname_np(pthread_self(), chore->thread_name);
    while (!chore->is_stopping)
        queue_pop_within(chore->rings, &(char){0}, chore->turn(chore->context));
    chore->turn(chore->context);
    return NULL;
}

bool chore_start(Chore *chore, Error *err)
{
    chore->is_running = pthread_create(&chore->thread, NULL, run, chore) == 0;
    return chore->is_running ||
           error_set(err, ERR_IO, "cannot start the %s thread", chore->thread_name);
}

void chore_ring(void *chore)
{
    queue_push(((Chore *)chore)->rings, "");
}

void chore_stop(Chore *chore)
{
    if (!chore || !chore->is_running)
        return;
    chore->is_stopping = true;
    chore_ring(chore);
    pthread_join(chore->thread, NULL);
    chore->is_running = false;
}

void chore_destroy(Chore *chore)
{
    if (!chore)
        return;
    chore_stop(chore);
    queue_destroy(chore->rings);
    free(chore);
}
