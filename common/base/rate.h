/* Rate limits: so many at once, and then one in each interval. The whole state of an allowance is
 * the time at which it will be full again; 0 is full. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    int burst;
    double interval_ms;
} Rate;

/* 0 when one more is allowed now. */
static inline double rate_wait_ms(Rate rate, double full_at_ms, int64_t now_ms)
{
    double wait_ms = full_at_ms - (double)now_ms - (rate.burst - 1) * rate.interval_ms;
    return wait_ms > 0 ? wait_ms : 0;
}

/* False, taking nothing, when the allowance is spent. */
static inline bool rate_take(Rate rate, double *full_at_ms, int64_t now_ms)
{
    if (rate_wait_ms(rate, *full_at_ms, now_ms) > 0)
        return false;
    *full_at_ms = (*full_at_ms > (double)now_ms ? *full_at_ms : (double)now_ms) + rate.interval_ms;
    return true;
}
