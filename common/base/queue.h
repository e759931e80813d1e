/* A bounded first-in, first-out queue of fixed-size values: all that two threads share.
 * A pointer inside a value changes owner with it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct Queue Queue;
typedef void QueueWake(void *context);

/* It takes memory as it fills. */
Queue *queue_create(size_t item_size, size_t count_max);
void queue_destroy(Queue *queue);
/* `wake` runs on the pushing thread whenever the queue stops being empty, so a woken reader
 * must pop until it is empty again. Once this returns, the old `wake` is no longer called. */
void queue_set_wake(Queue *queue, QueueWake *wake, void *context);
/* Runs `wake` unless the queue is empty: for a reader that had to stop before it was. */
void queue_wake_again(Queue *queue);
bool queue_push(Queue *queue, const void *item); /* false when full; never waits */
bool queue_pop(Queue *queue, void *item);        /* false when empty; never waits */
bool queue_pop_within(Queue *queue, void *item, int timeout_ms);
size_t queue_room(Queue *queue); /* how many more would fit now */
