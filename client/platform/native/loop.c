/* Steps run on a thread of their own, so that they go on while the foreground draws. Whoever's turn
 * it is holds the client's one lock. */
#include "client/platform/native/waiting.h"

#include "client/platform/steps.h"
#include "common/base/clock.h"
#include "common/base/log.h"
#include "common/base/memory.h"
#include "common/base/random.h"
#include "common/base/thread.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>

static struct {
    pthread_mutex_t turn;
    pthread_cond_t stepped;
    int events, bell; /* epoll, and the eventfd that wakes it */
} loop = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, -1, -1};

static _Thread_local bool is_foregrounds_turn;
static atomic_bool is_interrupted;

int64_t loop_now_us(void)
{
    return clock_monotonic_ns() / 1000;
}

int64_t loop_unix_ms(void)
{
    return clock_unix_ms();
}

uint64_t loop_fresh_seed(void)
{
    return random_fresh_seed();
}

/* Signals stay the foreground's business. Like running out of memory, failing ends the program. */
static pthread_t start_thread(void *(*run)(void *), void *argument)
{
    pthread_t thread;
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int failure = pthread_create(&thread, NULL, run, argument);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (failure) {
        Error err;
        error_set(&err, ERR_IO, "cannot start a thread: %s", strerror(failure));
        exit(log_failure(&err));
    }
    return thread;
}

/* ---- Steps ---- */

static void *keep_stepping(void *unused)
{
    thread_ask_for_slice(SLICE_SHORT_US);
    for (struct epoll_event events[16];;) {
        epoll_wait(loop.events, events, COUNT_OF(events), LOOP_TICK_MS);
        pthread_mutex_lock(&loop.turn);
        steps_run(loop_now_ms());
        pthread_cond_broadcast(&loop.stepped);
        pthread_mutex_unlock(&loop.turn);
    }
    return unused;
}

static void watch(int descriptor, uint32_t events)
{
    epoll_ctl(loop.events, EPOLL_CTL_ADD, descriptor, &(struct epoll_event){events | EPOLLET});
}

void loop_begin(void)
{
    signal(SIGPIPE, SIG_IGN);
    loop.events = epoll_create1(EPOLL_CLOEXEC);
    loop.bell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    watch(loop.bell, EPOLLIN);
    pthread_mutex_lock(&loop.turn);
    is_foregrounds_turn = true;
    pthread_detach(start_thread(keep_stepping, NULL));
}

void loop_wake(void)
{
    eventfd_write(loop.bell, 1);
}

void loop_watch(int descriptor)
{
    watch(descriptor, EPOLLIN | EPOLLOUT);
}

/* ---- The foreground ---- */

void loop_meanwhile(LoopWork *work, void *context)
{
    if (!is_foregrounds_turn) {
        work(context);
        return;
    }
    is_foregrounds_turn = false;
    pthread_mutex_unlock(&loop.turn);
    work(context);
    pthread_mutex_lock(&loop.turn);
    is_foregrounds_turn = true;
}

static void sleep_until(void *until_ms)
{
    int64_t left_ms = *(int64_t *)until_ms - loop_now_ms();
    if (left_ms > 0)
        clock_sleep_ms(left_ms);
}

void loop_run_frames(LoopFrame *frame, void *context)
{
    for (int least_ms = 0; least_ms != FRAMES_OVER;) {
        int64_t began_ms = loop_now_ms();
        least_ms = frame(context, began_ms);
        loop_meanwhile(sleep_until, &(int64_t){began_ms + least_ms});
    }
}

void loop_wait(int64_t duration_ms)
{
    loop_meanwhile(sleep_until, &(int64_t){loop_now_ms() + duration_ms});
    pthread_cond_wait(&loop.stepped, &loop.turn);
}

void loop_end(void)
{
    while (steps_are_left())
        loop_wait(0);
}

static void note_interrupt(int number)
{
    (void)number;
    is_interrupted = true;
}

void loop_catch_interrupts(void)
{
    struct sigaction action = {.sa_handler = note_interrupt, .sa_flags = SA_RESETHAND | SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    struct sigaction inherited;
    if (sigaction(SIGHUP, NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN) /* nohup */
        sigaction(SIGHUP, &action, NULL);
}

bool loop_is_interrupted(void)
{
    return is_interrupted;
}

/* ---- Jobs: a thread each, since there are few, and one that hangs must hold up no other ---- */

struct BackgroundJob {
    LoopWork *work;
    void *context;
    pthread_t thread;
    atomic_bool
        is_left; /* by the work or by the owner; the second to leave an abandoned one frees it */
};

static void leave_job(BackgroundJob *job)
{
    if (atomic_exchange(&job->is_left, true)) {
        free(job->context);
        free(job);
    }
}

static void *run_job(void *argument)
{
    BackgroundJob *job = argument;
    job->work(job->context);
    leave_job(job);
    loop_wake();
    return NULL;
}

BackgroundJob *loop_start_job(LoopWork *work, void *context)
{
    BackgroundJob *job = memory_zeroed(1, sizeof *job);
    job->work = work;
    job->context = context;
    job->thread = start_thread(run_job, job);
    return job;
}

bool loop_job_is_done(const BackgroundJob *job)
{
    return job->is_left;
}

void loop_end_job(BackgroundJob *job)
{
    if (job)
        pthread_join(job->thread, NULL);
    free(job);
}

void loop_abandon_job(BackgroundJob *job)
{
    pthread_detach(job->thread);
    leave_job(job);
}
