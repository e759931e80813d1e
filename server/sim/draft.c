/* Each rider ahead offers shelter that fades with the gap and with the distance from the line of
 * the apparent wind. The best few offers count, each for less than the one before. */
#include "server/sim/draft.h"

#include "common/base/maths.h"

#include <math.h>

enum { OFFERS_COUNTED = 6, RIDERS_AHEAD_MAX = 32, RIDERS_BEHIND_MAX = 8 };

static const double DRAFT_RANGE_M = 25;
static const double SHELTER_ON_WHEEL = 0.37;
static const double SHELTER_WORTH_FOLLOWING = 0.08;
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

void draft_find_wakes(const Nearby *ahead, int count, double wake_slope, Wake *wakes)
{
    for (int i = 0; i < count; i++) {
        double behind_m = ahead[i].gap_m + RIDER_LENGTH_M, gap_m = greater(ahead[i].gap_m, 0);
        double overlap_fade = lesser(behind_m * (1 / RIDER_LENGTH_M), 1);
        wakes[i] = (Wake){
            .offset_m = ahead[i].offset_m + wake_slope * behind_m,
            .widths_per_m = 1 / (0.4 + 0.05 * gap_m),
            .shelter = SHELTER_ON_WHEEL * overlap_fade * decay(gap_m * (1 / SHELTER_FADE_M)),
        };
    }
}

static double offer_of(const Wake *wake, double offset_m)
{
    double across = (offset_m - wake->offset_m) * wake->widths_per_m;
    return wake->shelter * decay(across * across);
}

double draft_factor(const Wake *wakes, int count, double offset_m)
{
    /* Insertion without branches, which would be mispredicted half of the time. */
    double best[OFFERS_COUNTED] = {0};
    for (int i = 0; i < count; i++) {
        double offer = offer_of(&wakes[i], offset_m);
#pragma GCC unroll 6
        for (int slot = 0; slot < OFFERS_COUNTED; slot++) {
            double displaced = lesser(best[slot], offer);
            best[slot] = greater(best[slot], offer);
            offer = displaced;
        }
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

static int best_shelterer(const Nearby *ahead, const Wake *wakes, int count, double offset_m)
{
    int rider = -1;
    double best = SHELTER_WORTH_FOLLOWING;
    for (int i = 0; i < count && wakes[i].shelter + (ahead[i].gap_m < 0) > best; i++) {
        double offer = offer_of(&wakes[i], offset_m);
        if (offer > best) {
            best = offer;
            rider = ahead[i].rider;
        }
    }
    return rider;
}

void draft_update(const Neighbours *neighbours, int rank, Rider *rider)
{
    rider->shelterer = -1;
    if (rider->speed_mps + rider->stretch->headwind_mps <= 0) {
        rider->drag_factor = 1; /* the wind is pushing, and wakes lie ahead of their riders */
        return;
    }
    Nearby ahead[RIDERS_AHEAD_MAX];
    int count = neighbours_ahead(neighbours, rank, DRAFT_RANGE_M, ahead, RIDERS_AHEAD_MAX);
    Wake wakes[RIDERS_AHEAD_MAX];
    draft_find_wakes(ahead, count, draft_wake_slope(rider), wakes);
    double factor = draft_factor(wakes, count, rider->offset_m) *
                    (1 - push_from_behind(neighbours, rank, rider->offset_m));
    rider->drag_factor = greater(factor, DRAG_FACTOR_MIN);
    rider->shelterer = best_shelterer(ahead, wakes, count, rider->offset_m);
}
