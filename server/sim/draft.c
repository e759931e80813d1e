/* Each rider ahead offers shelter that fades with the gap and with the distance from the line of
 * the apparent wind. The best few offers count, each for less than the one before. */
#include "server/sim/draft.h"

#include "server/sim/pair.h"

#include <math.h>

enum { OFFERS_COUNTED = 6, RIDERS_BEHIND_MAX = 8 };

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
static Pair decay(Pair x)
{
    Pair y = pair_greater(1 - x * (1.0 / 16), pair_of(0));
    y *= y;
    y *= y;
    y *= y;
    return y * y;
}

void draft_find_wakes(const Nearby *ahead, double wake_slope, Wakes *wakes)
{
    wakes->count = ahead->count;
    for (int i = 0; i < ahead->count; i += 2) {
        Pair behind_m = pair_at(&ahead->gap_m[i]) + RIDER_LENGTH_M;
        Pair gap_m = pair_greater(pair_at(&ahead->gap_m[i]), pair_of(0));
        Pair overlap_fade = pair_lesser(behind_m * (1 / RIDER_LENGTH_M), pair_of(1));
        pair_store(&wakes->offset_m[i], pair_at(&ahead->offset_m[i]) + wake_slope * behind_m);
        pair_store(&wakes->widths_per_m[i], 1 / (0.4 + 0.05 * gap_m));
        pair_store(&wakes->shelter[i],
                   SHELTER_ON_WHEEL * overlap_fade * decay(gap_m * (1 / SHELTER_FADE_M)));
    }
}

static void find_offers(const Wakes *wakes, double offset_m, double offers[NEARBY_MAX])
{
    for (int i = 0; i < wakes->count; i += 2) {
        Pair across = (offset_m - pair_at(&wakes->offset_m[i])) * pair_at(&wakes->widths_per_m[i]);
        pair_store(&offers[i], pair_at(&wakes->shelter[i]) * decay(across * across));
    }
}

/* Insertion without branches, which would be mispredicted half of the time. */
static inline void keep_if_among_best(Pair best[OFFERS_COUNTED], Pair offer, int first_slot)
{
#pragma GCC unroll 6
    for (int slot = first_slot; slot < OFFERS_COUNTED; slot++) {
        Pair displaced = pair_lesser(best[slot], offer);
        best[slot] = pair_greater(best[slot], offer);
        offer = displaced;
    }
}

static double factor_of(const double *offers, int count)
{
    Pair best[OFFERS_COUNTED] = {{0}}; /* of the even offers, and of the odd */
    for (int i = 0; i < count; i += 2)
        keep_if_among_best(best, pair_at(&offers[i]), 0);
    Pair odd[OFFERS_COUNTED];
#pragma GCC unroll 6
    for (int slot = 0; slot < OFFERS_COUNTED; slot++)
        odd[slot] = pair_of(best[slot][1]);
#pragma GCC unroll 6
    for (int slot = 0; slot < OFFERS_COUNTED; slot++)
        keep_if_among_best(best, odd[slot], slot);
    double factor = 1, weight = 1;
#pragma GCC unroll 6
    for (int slot = 0; slot < OFFERS_COUNTED; slot++) {
        factor *= 1 - weight * best[slot][0];
        weight *= NEXT_OFFER_WEIGHT;
    }
    return greater(factor, DRAG_FACTOR_MIN);
}

double draft_factor(const Wakes *wakes, double offset_m)
{
    double offers[NEARBY_MAX];
    find_offers(wakes, offset_m, offers);
    return factor_of(offers, wakes->count);
}

/* A close follower fills in the low pressure behind a rider. */
static double push_from_behind(const Neighbours *neighbours, int rank, double offset_m)
{
    Nearby behind;
    neighbours_behind(neighbours, rank, 5, RIDERS_BEHIND_MAX, &behind);
    for (int i = 0; i < behind.count; i++)
        if (fabs(behind.offset_m[i] - offset_m) < RIDER_WIDTH_M)
            return PUSH_FROM_FOLLOWER *
                   decay(pair_of(greater(behind.gap_m[i], 0) / PUSH_FADE_M))[0];
    return 0;
}

/* Its index, or -1 if none is worth following. */
static int best_offer(const double *offers, int count)
{
    int found = -1;
    double best = SHELTER_WORTH_FOLLOWING;
    for (int i = 0; i < count; i++) {
        found = offers[i] > best ? i : found;
        best = greater(offers[i], best);
    }
    return found;
}

void draft_update(const Neighbours *neighbours, int rank, Rider *rider)
{
    rider->shelterer = -1;
    if (rider->speed_mps + rider->stretch->headwind_mps <= 0) {
        rider->drag_factor = 1; /* the wind is pushing, and wakes lie ahead of their riders */
        return;
    }
    Nearby ahead;
    Wakes wakes;
    double offers[NEARBY_MAX];
    neighbours_ahead(neighbours, rank, DRAFT_RANGE_M, NEARBY_MAX, &ahead);
    draft_find_wakes(&ahead, draft_wake_slope(rider), &wakes);
    find_offers(&wakes, rider->offset_m, offers);
    double factor =
        factor_of(offers, wakes.count) * (1 - push_from_behind(neighbours, rank, rider->offset_m));
    rider->drag_factor = greater(factor, DRAG_FACTOR_MIN);
    int best = best_offer(offers, wakes.count);
    rider->shelterer = best < 0 ? -1 : ahead.spots[best]->rider;
}
