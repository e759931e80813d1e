#include "server/net/frame_relay.h"

#include "common/base/memory.h"
#include "common/base/shared_bytes.h"
#include "server/api/gateway.h"

#include <pthread.h>
#include <stdlib.h>

enum { FRAMES_MAX = 1024 };

typedef struct {
    RaceId race;
    uint32_t threads; /* a bit for each */
} Following;

_Static_assert(NETWORK_THREADS_MAX <= 32, "a thread needs its bit");

struct FrameRelay {
    int thread_count;
    Queue *queues[NETWORK_THREADS_MAX];

    pthread_mutex_t lock; /* for the rest */
    Following *followings;
    size_t count, capacity;
};

FrameRelay *frame_relay_create(int thread_count)
{
    FrameRelay *relay = memory_zeroed(1, sizeof *relay);
    relay->thread_count = thread_count;
    for (int i = 0; i < thread_count; i++)
        relay->queues[i] = queue_create(sizeof(SharedBytes *), FRAMES_MAX);
    pthread_mutex_init(&relay->lock, NULL);
    return relay;
}

void frame_relay_destroy(FrameRelay *relay)
{
    if (!relay)
        return;
    for (int i = 0; i < relay->thread_count; i++) {
        for (SharedBytes *frame; queue_pop(relay->queues[i], &frame);)
            shared_bytes_release(frame);
        queue_destroy(relay->queues[i]);
    }
    pthread_mutex_destroy(&relay->lock);
    free(relay->followings);
    free(relay);
}

Queue *frame_relay_queue(const FrameRelay *relay, int thread)
{
    return relay->queues[thread];
}

/* The count, if nobody follows it. */
static size_t index_of(const FrameRelay *relay, RaceId race)
{
    size_t index = 0;
    while (index < relay->count && relay->followings[index].race != race)
        index++;
    return index;
}

void frame_relay_follow(FrameRelay *relay, int thread, RaceId race, bool follows)
{
    pthread_mutex_lock(&relay->lock);
    size_t index = index_of(relay, race);
    if (index == relay->count) {
        relay->followings =
            memory_reserve(relay->followings, &relay->capacity, ++relay->count, sizeof(Following));
        relay->followings[index] = (Following){race};
    }
    Following *following = &relay->followings[index];
    uint32_t bit = UINT32_C(1) << thread;
    following->threads = follows ? following->threads | bit : following->threads & ~bit;
    if (!following->threads)
        *following = relay->followings[--relay->count];
    pthread_mutex_unlock(&relay->lock);
}

void frame_relay_send(FrameRelay *relay, RaceFrame *frame)
{
    pthread_mutex_lock(&relay->lock);
    size_t index = index_of(relay, frame->race);
    uint32_t threads = index < relay->count ? relay->followings[index].threads : 0;
    pthread_mutex_unlock(&relay->lock);
    SharedBytes *shared = shared_bytes_adopt(frame, sizeof *frame);
    shared->holder_count += __builtin_popcount(threads);
    for (; threads; threads &= threads - 1)
        if (!queue_push(relay->queues[__builtin_ctz(threads)], &shared))
            shared->holder_count--;
    shared_bytes_release(shared);
}
