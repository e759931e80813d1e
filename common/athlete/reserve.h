/* The work that can be done above critical power (W'). It drains at P − threshold, and refills at
 * (threshold − P) × the share spent. Only exact arithmetic is used, as races depend on it. */
#pragma once

#include "common/base/maths.h"

typedef struct {
    double critical_w;
    double full_j, left_j;
} Reserve;

static inline double reserve_share(const Reserve *reserve)
{
    return reserve->left_j / reserve->full_j;
}

static inline void reserve_step(Reserve *reserve, double power_w, double step_s)
{
    double change_j = (reserve->critical_w - power_w) * step_s;
    if (change_j > 0)
        change_j *= 1 - reserve_share(reserve);
    reserve->left_j = greater(reserve->left_j + change_j, 0);
}

/* The power that would use up what is left in this time. */
static inline double reserve_power_w(const Reserve *reserve, double duration_s)
{
    return reserve->critical_w + reserve->left_j / duration_s;
}
