/* Two doubles in one SIMD register. Each gets exactly the result that it would alone, on any
 * machine. */
#pragma once

#include "common/base/maths.h"

#include <stdbool.h>
#include <stdint.h>

typedef double Pair __attribute__((vector_size(2 * sizeof(double))));

static inline Pair pair_of(double value)
{
    return (Pair){value, value};
}

static inline Pair pair_at(const double *values)
{
    return (Pair){values[0], values[1]};
}

static inline void pair_store(double *values, Pair pair)
{
    values[0] = pair[0];
    values[1] = pair[1];
}

static inline Pair pair_lesser(Pair a, Pair b)
{
#ifdef __SSE2__
    return __builtin_ia32_minpd(a, b);
#else
    return (Pair){lesser(a[0], b[0]), lesser(a[1], b[1])};
#endif
}

static inline Pair pair_greater(Pair a, Pair b)
{
#ifdef __SSE2__
    return __builtin_ia32_maxpd(a, b);
#else
    return (Pair){greater(a[0], b[0]), greater(a[1], b[1])};
#endif
}

/* What comparing two pairs gives: all ones where it holds, and 0 elsewhere. */
typedef int64_t PairMask __attribute__((vector_size(sizeof(Pair))));

static inline PairMask pair_mask_of(bool first, bool second)
{
    return (PairMask){-(int64_t)first, -(int64_t)second};
}

static inline PairMask pair_mask_either(PairMask holds, PairMask then, PairMask otherwise)
{
    return (holds & then) | (~holds & otherwise);
}

static inline Pair pair_either(PairMask holds, Pair then, Pair otherwise)
{
    return (Pair)pair_mask_either(holds, (PairMask)then, (PairMask)otherwise);
}

static inline Pair pair_abs(Pair value)
{
    return (Pair)((PairMask)value & INT64_MAX);
}

static inline Pair pair_clamp(Pair value, Pair low, Pair high)
{
    return pair_greater(low, pair_lesser(value, high));
}
