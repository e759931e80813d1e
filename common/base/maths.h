/* Small arithmetic that is exact on every machine, and so allowed inside a tick. */
#pragma once

#define PI 3.14159265358979323846
#define GRAVITY_MPS2 9.80665
#define KMH_PER_MPS 3.6

/* Against a constant, gcc makes these a branch, which a tick mispredicts. The instructions give the
 * same results. */
#if defined(__x86_64__) && !defined(__clang__) && !defined(__AVX__)
static inline double lesser(double a, double b)
{
    __asm__("minsd %1, %0" : "+x"(a) : "xm"(b));
    return a;
}

static inline double greater(double a, double b)
{
    __asm__("maxsd %1, %0" : "+x"(a) : "xm"(b));
    return a;
}
#else
static inline double lesser(double a, double b)
{
    return a < b ? a : b;
}

static inline double greater(double a, double b)
{
    return a > b ? a : b;
}
#endif

static inline double clamp(double value, double low, double high)
{
    return greater(low, lesser(value, high));
}

static inline double lerp(double from, double to, double share)
{
    return from + (to - from) * share;
}

static inline int clamp_int(int value, int low, int high)
{
    return value < low ? low : value > high ? high : value;
}
