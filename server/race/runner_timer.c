#include "server/race/runner_timer.h"

#include "common/event/rules.h"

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
