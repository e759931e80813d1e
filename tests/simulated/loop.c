/* Time passes only when a test says so, a millisecond at a time. */
#include "tests/simulated/simulated.h"

#include "client/platform/steps.h"

#include <string.h>

#define START_UNIX_MS INT64_C(1800000000000)

static struct {
    int64_t now_ms;
    bool is_awake, has_crashed;
    uint64_t seed;
} loop;

int64_t loop_now_us(void)
{
    return 1000 * loop.now_ms;
}

int64_t loop_unix_ms(void)
{
    return START_UNIX_MS + loop.now_ms;
}

uint64_t loop_fresh_seed(void)
{
    return ++loop.seed;
}

void loop_wake(void)
{
    loop.is_awake = true;
}

void simulated_run_ms(int64_t duration_ms)
{
    for (int64_t until_ms = loop.now_ms + duration_ms; loop.now_ms < until_ms;) {
        simulated_server_step(++loop.now_ms);
        if (!loop.is_awake && loop.now_ms % LOOP_TICK_MS != 0)
            continue;
        loop.is_awake = false;
        steps_run(loop.now_ms);
    }
}

void loop_end(void)
{
    while (steps_are_left())
        simulated_run_ms(LOOP_TICK_MS);
}

void simulated_reset(void)
{
    memset(&loop, 0, sizeof loop);
    memset(simulated_devices, 0, sizeof simulated_devices);
    loop.now_ms = 1000;
    simulated_server_reset();
    simulated_storage_reset();
}

void simulated_crash(void)
{
    loop.has_crashed = true;
}

void simulated_reboot(void)
{
    loop_end();
    loop.has_crashed = false;
}

bool simulated_has_crashed(void)
{
    return loop.has_crashed;
}
