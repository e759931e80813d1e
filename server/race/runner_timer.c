#include "server/race/runner_timer.h"

#include "common/event/rules.h"

#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/timerfd.h>
#include <unistd.h>

enum { PERIOD_NS = (1000000000 + TICK_HZ / 2) / TICK_HZ };

int beat_open(void)
{
    return timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK | TFD_CLOEXEC);
}

void beat_run(int beat, bool running)
{
    struct timespec period = {.tv_nsec = running ? PERIOD_NS : 0};
    timerfd_settime(beat, 0, &(struct itimerspec){period, period}, NULL);
}

int beat_take(int beat)
{
    uint64_t periods;
    return read(beat, &periods, sizeof periods) == sizeof periods ? (int)periods : 0;
}

int64_t beat_age_ns(int beat)
{
    struct itimerspec timer = {0};
    timerfd_gettime(beat, &timer);
    return PERIOD_NS - timer.it_value.tv_nsec;
}

/* From Linux 6.12, the thread with the shorter slice goes first. It needs no privilege. */
void beat_ask_for_prompt_turns(void)
{
    struct {
        uint32_t size, policy;
        uint64_t flags;
        int32_t nice;
        uint32_t priority;
        uint64_t slice_ns, deadline_ns, period_ns;
    } wish = {sizeof wish, .nice = getpriority(PRIO_PROCESS, 0), .slice_ns = 500000};
    syscall(SYS_sched_setattr, 0, &wish, 0);
}
