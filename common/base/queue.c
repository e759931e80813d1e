#include "common/base/queue.h"

#include "common/base/clock.h"
#include "common/base/memory.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 16 };

struct Queue {
    pthread_mutex_t lock;
    pthread_cond_t filled;
    QueueWake *wake;
    void *wake_context;
    size_t item_size, count_max, capacity, first, count;
    char *items;
};

Queue *queue_create(size_t item_size, size_t count_max)
{
    Queue *queue = memory_zeroed(1, sizeof *queue);
    queue->item_size = item_size;
    queue->count_max = count_max;
    pthread_mutex_init(&queue->lock, NULL);
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&queue->filled, &attributes);
    pthread_condattr_destroy(&attributes);
    return queue;
}

void queue_destroy(Queue *queue)
{
    if (!queue)
        return;
    pthread_cond_destroy(&queue->filled);
    pthread_mutex_destroy(&queue->lock);
    free(queue->items);
    free(queue);
}

void queue_set_wake(Queue *queue, QueueWake *wake, void *context)
{
    pthread_mutex_lock(&queue->lock);
    queue->wake = wake;
    queue->wake_context = context;
    if (wake && queue->count > 0)
        wake(context);
    pthread_mutex_unlock(&queue->lock);
}

void queue_wake_again(Queue *queue)
{
    pthread_mutex_lock(&queue->lock);
    if (queue->wake && queue->count > 0)
        queue->wake(queue->wake_context);
    pthread_mutex_unlock(&queue->lock);
}

/* The items that had wrapped round to the start now follow the rest. */
static void double_capacity(Queue *queue)
{
    size_t old_size = queue->capacity * queue->item_size;
    queue->capacity = queue->capacity ? 2 * queue->capacity : FIRST_CAPACITY;
    queue->items = memory_resize(queue->items, queue->capacity, queue->item_size);
    memcpy(queue->items + old_size, queue->items, queue->first * queue->item_size);
}

bool queue_push(Queue *queue, const void *item)
{
    pthread_mutex_lock(&queue->lock);
    bool fits = queue->count < queue->count_max;
    if (fits) {
        if (queue->count == queue->capacity)
            double_capacity(queue);
        size_t slot = (queue->first + queue->count++) % queue->capacity;
        memcpy(queue->items + slot * queue->item_size, item, queue->item_size);
        pthread_cond_signal(&queue->filled);
        if (queue->count == 1 && queue->wake)
            queue->wake(queue->wake_context);
    }
    pthread_mutex_unlock(&queue->lock);
    return fits;
}

static bool take_and_unlock(Queue *queue, void *item)
{
    bool any = queue->count > 0;
    if (any) {
        memcpy(item, queue->items + queue->first * queue->item_size, queue->item_size);
        queue->first = --queue->count == 0 ? 0 : (queue->first + 1) % queue->capacity;
    }
    pthread_mutex_unlock(&queue->lock);
    return any;
}

bool queue_pop(Queue *queue, void *item)
{
    pthread_mutex_lock(&queue->lock);
    return take_and_unlock(queue, item);
}

bool queue_pop_within(Queue *queue, void *item, int timeout_ms)
{
    int64_t deadline_ns = clock_monotonic_ns() + timeout_ms * INT64_C(1000000);
    struct timespec deadline = {deadline_ns / 1000000000, deadline_ns % 1000000000};
    pthread_mutex_lock(&queue->lock);
    while (queue->count == 0 && !pthread_cond_timedwait(&queue->filled, &queue->lock, &deadline))
        continue;
    return take_and_unlock(queue, item);
}

size_t queue_room(Queue *queue)
{
    pthread_mutex_lock(&queue->lock);
    size_t room = queue->count_max - queue->count;
    pthread_mutex_unlock(&queue->lock);
    return room;
}
