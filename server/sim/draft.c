/* Each rider ahead offers shelter that fades with the gap and with the distance from the line of
 * the apparent wind. The best few offers count, each for less than the one before. */
#include "server/sim/draft.h"

#include "common/base/maths.h"

#include <math.h>

enum { OFFERS_COUNTED = 6, RIDERS_AHEAD_MAX = 32, RIDERS_BEHIND_MAX = 8 };

static const double SHELTER_ON_WHEEL = 0.37;
static const double SHELTER_FADE_M = 10;
static const double NEXT_OFFER_WEIGHT = 0.65;
/* Far above what wind tunnels find deep in a peloton, so that an attack can succeed. */
static const double DRAG_FACTOR_MIN = 0.30;
static const double PUSH_FROM_FOLLOWER = 0.03;
static const double PUSH_FADE_M = 1.5;

/* exp(-x) as (1 - x/16)^16, because libm differs between machines. */
static double decay(double x)
{
    double y = greater(1 - x * (1.0 / 16), 0);
    y *= y;
    y *= y;
    y *= y;
    return y * y;
}

double draft_wake_slope(const Rider *rider)
{
    double air_mps = greater(rider->speed_mps + rider->stretch->headwind_mps, 1);
    return clamp(rider->stretch->crosswind_mps / air_mps, -1, 1);
}

static double shelter_from(const Nearby *other, double offset_m, double wake_slope)
{
    double behind_m = other->gap_m + RIDER_LENGTH_M, gap_m = greater(other->gap_m, 0);
    double off_wake_m = offset_m - (other->offset_m + wake_slope * behind_m);
    double wake_width_m = 0.4 + 0.05 * gap_m;
    if (fabs(off_wake_m) > 2.5 * wake_width_m)
        return 0;
    double across = off_wake_m / wake_width_m;
    double overlap_fade = lesser(behind_m * (1 / RIDER_LENGTH_M), 1);
    return SHELTER_ON_WHEEL * overlap_fade * decay(gap_m * (1 / SHELTER_FADE_M)) *
           decay(across * across);
}

double draft_factor(const Nearby *ahead, int count, double offset_m, double wake_slope)
{
    double best[OFFERS_COUNTED] = {0};
    for (int i = 0; i < count; i++) {
        double offer = shelter_from(&ahead[i], offset_m, wake_slope);
        if (offer <= best[OFFERS_COUNTED - 1])
            continue;
        int slot = OFFERS_COUNTED - 1;
        for (; slot > 0 && best[slot - 1] < offer; slot--)
            best[slot] = best[slot - 1];
        best[slot] = offer;
    }
    double factor = 1, weight = 1;
    for (int i = 0; i < OFFERS_COUNTED; i++) {
        factor *= 1 - weight * best[i];
        weight *= NEXT_OFFER_WEIGHT;
    }
    return greater(factor, DRAG_FACTOR_MIN);
}

/* A close follower fills in the low pressure behind a rider. */
static double push_from_behind(const Neighbours *neighbours, int rank, double offset_m)
{
    Nearby behind[RIDERS_BEHIND_MAX];
    int count = neighbours_behind(neighbours, rank, 5, behind, RIDERS_BEHIND_MAX);
    for (int i = 0; i < count; i++)
        if (fabs(behind[i].offset_m - offset_m) < RIDER_WIDTH_M)
            return PUSH_FROM_FOLLOWER * decay(greater(behind[i].gap_m, 0) / PUSH_FADE_M);
    return 0;
}

void draft_update(const Neighbours *neighbours, int rank, Rider *rider)
{
    if (rider->speed_mps + rider->stretch->headwind_mps <= 0) {
        rider->drag_factor = 1; /* the wind is pushing, and wakes lie ahead of their riders */
        return;
    }
    Nearby ahead[RIDERS_AHEAD_MAX];
    int count = neighbours_ahead(neighbours, rank, DRAFT_RANGE_M, ahead, RIDERS_AHEAD_MAX);
    double factor = draft_factor(ahead, count, rider->offset_m, draft_wake_slope(rider)) *
                    (1 - push_from_behind(neighbours, rank, rider->offset_m));
    rider->drag_factor = greater(factor, DRAG_FACTOR_MIN);
}
