/* A thread for slow work, so that a loop need not wait for it. It takes one item at a time, in
 * order, and gives way to the races. */
#pragma once

#include "common/base/error.h"

#include <uv.h>

typedef struct Worker Worker;

/* Belongs to the worker from worker_add until `finish` is called. */
typedef struct WorkItem {
    void (*run)(void *context);                  /* on the worker's thread */
    void (*finish)(void *context, bool has_run); /* then on the loop's */
    void *context;
    struct WorkItem *next;
    bool has_run;
} WorkItem;

Worker *worker_start(uv_loop_t *loop, const char *thread_name, Error *err);
void worker_add(Worker *worker, WorkItem *item);
/* Waits for the item in hand, and finishes the rest without running them. The memory goes when the
 * loop next runs. */
void worker_stop(Worker *worker);
