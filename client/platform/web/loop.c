/* One thread, which the page's scripts lend out: for a turn, a frame or a job at a time. */
#include "client/platform/steps.h"

#include "client/platform/web/host.h"
#include "common/base/clock.h"
#include "common/base/memory.h"
#include "common/base/random.h"

#include <stdlib.h>

enum { TURNS_IN_A_ROW = 8 };

struct BackgroundJob {
    LoopWork *work; /* NULL once it is done */
    void *context;
    BackgroundJob *next;
};

static struct {
    bool is_awake;
    LoopFrame *frame;
    void *frame_context;
    BackgroundJob *jobs; /* that are still to do */
} loop;

int64_t loop_now_us(void)
{
    return (int64_t)(1000 * host_now_ms()) + 1000000;
}

int64_t loop_unix_ms(void)
{
    return clock_unix_ms();
}

uint64_t loop_fresh_seed(void)
{
    return random_fresh_seed();
}

void loop_wake(void)
{
    loop.is_awake = true;
}

void loop_turn(void)
{
    loop.is_awake = true;
    for (int turn = 0; loop.is_awake && turn < TURNS_IN_A_ROW; turn++) {
        loop.is_awake = false;
        steps_run(loop_now_ms());
    }
}

/* Packets arrive only between the page's tasks, so steps would have nothing new meanwhile. */
void loop_meanwhile(LoopWork *work, void *context)
{
    work(context);
}

void loop_run_frames(LoopFrame *frame, void *context)
{
    loop.frame = frame;
    loop.frame_context = context;
    host_want_frames();
}

int loop_frame(void)
{
    return loop.frame(loop.frame_context, loop_now_ms());
}

BackgroundJob *loop_start_job(LoopWork *work, void *context)
{
    host_want_jobs();
    return loop.jobs =
               memory_copy(&(BackgroundJob){work, context, loop.jobs}, sizeof(BackgroundJob));
}

void loop_run_jobs(void)
{
    for (; loop.jobs; loop.jobs = loop.jobs->next) {
        loop.jobs->work(loop.jobs->context);
        loop.jobs->work = NULL;
    }
}

bool loop_job_is_done(const BackgroundJob *job)
{
    return !job->work;
}

void loop_end_job(BackgroundJob *job)
{
    if (job && job->work)
        loop_run_jobs();
    free(job);
}
