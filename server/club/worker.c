#include "server/club/worker.h"

#include "common/base/memory.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

enum { WORKER_NICENESS = 10 };

typedef struct {
    WorkItem *first, *last;
} WorkList;

struct Worker {
    uv_async_t wake;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t has_news;
    WorkList waiting, done;
    bool is_stopping;
};

static void list_push(WorkList *list, WorkItem *item)
{
    item->next = NULL;
    *(list->first ? &list->last->next : &list->first) = item;
    list->last = item;
}

static void *work(void *context)
{
    Worker *worker = context;
    setpriority(PRIO_PROCESS, gettid(), WORKER_NICENESS); /* on Linux, this thread alone */
    pthread_mutex_lock(&worker->lock);
    while (!worker->is_stopping) {
        WorkItem *item = worker->waiting.first;
        if (!item) {
            pthread_cond_wait(&worker->has_news, &worker->lock);
            continue;
        }
        worker->waiting.first = item->next;
        pthread_mutex_unlock(&worker->lock);
        item->run(item->context);
        item->has_run = true;
        pthread_mutex_lock(&worker->lock);
        list_push(&worker->done, item);
        uv_async_send(&worker->wake);
    }
    pthread_mutex_unlock(&worker->lock);
    return NULL;
}

/* False if the list was empty. */
static bool finish_all(Worker *worker, WorkList *list)
{
    pthread_mutex_lock(&worker->lock);
    WorkItem *first = list->first;
    list->first = NULL;
    pthread_mutex_unlock(&worker->lock);
    bool had_any = first != NULL;
    for (WorkItem *item = first, *next; item; item = next) {
        next = item->next;
        item->finish(item->context, item->has_run);
    }
    return had_any;
}

static void on_wake(uv_async_t *wake)
{
    Worker *worker = wake->data;
    finish_all(worker, &worker->done);
}

Worker *worker_start(uv_loop_t *loop, const char *thread_name, Error *err)
{
    Worker *worker = memory_zeroed(1, sizeof *worker);
    pthread_mutex_init(&worker->lock, NULL);
    pthread_cond_init(&worker->has_news, NULL);
    if (pthread_create(&worker->thread, NULL, work, worker) != 0) {
        free(worker);
        error_set(err, ERR_IO, "cannot start the %s thread", thread_name);
        return NULL;
    }
    pthread_setname_np(worker->thread, thread_name);
    worker->wake.data = worker;
    uv_async_init(loop, &worker->wake, on_wake);
    return worker;
}

void worker_add(Worker *worker, WorkItem *item)
{
    item->has_run = false;
    pthread_mutex_lock(&worker->lock);
    list_push(&worker->waiting, item);
    pthread_cond_signal(&worker->has_news);
    pthread_mutex_unlock(&worker->lock);
}

static void on_closed(uv_handle_t *wake)
{
    Worker *worker = wake->data;
    pthread_cond_destroy(&worker->has_news);
    pthread_mutex_destroy(&worker->lock);
    free(worker);
}

void worker_stop(Worker *worker)
{
    if (!worker)
        return;
    pthread_mutex_lock(&worker->lock);
    worker->is_stopping = true;
    pthread_cond_signal(&worker->has_news);
    pthread_mutex_unlock(&worker->lock);
    pthread_join(worker->thread, NULL);
    finish_all(worker, &worker->done);
    while (finish_all(worker, &worker->waiting)) /* a finish may add more */
        continue;
    uv_close((uv_handle_t *)&worker->wake, on_closed);
}
