/* The rules for one pair of riders: follow, keep apart, or let the other in. */
#include "server/sim/contact.h"

#include "common/base/maths.h"
#include "common/base/memory.h"

#include <math.h>

enum { PREFETCH_AHEAD = 24 }; /* ranks: beyond those whom a rider can touch */

/* More than a tick's travel at SPEED_MAX_MPS: pairs further apart cannot touch. */
static const double TOUCHING_RANGE_M = 1;
static const double TYRE_CLEARANCE_M = 0.01;
static const double ZIP_EASE_MPS = 0.7;
static const double MAKING_WAY_S = 5;
/* Bikes are straight, so in a hairpin they swing into each other's lines, by this times the
 * bend. */
static const double SWING_M2 = 0.8, SWING_IGNORED_M = 0.045;
static const double PUSH_PER_S = 8;

static bool presses_on(const Rider *rider, const Rider *other)
{
    return rider->asks_for_room &&
           (rider->target_m > rider->offset_m) == (other->offset_m > rider->offset_m);
}

static bool is_in_funnel(const Rider *rider)
{
    return stretch_funnel(rider->stretch, rider->offset_m, -0.01) == rider->offset_m;
}

/* It is always the rear rider who eases, so two never wait for each other, and never by much
 * below the group's speed, or easing would cascade into a jam. */
static void zip(Rider *rear, const Rider *front)
{
    if (front->speed_mps < 1.5 || fabs(front->speed_mps - rear->speed_mps) > 2)
        return;
    if (!presses_on(rear, front) && !presses_on(front, rear))
        return;
    /* A rider who is looking for a wheel has no watts to spare for getting the speed back. */
    const LineChoice *line = &rear->controls.line;
    bool seeks_wheel = line->state == SWARM_NORMAL || line->shelter_mps > 0;
    if (line->insist && seeks_wheel && is_in_funnel(rear) && is_in_funnel(front))
        return;
    /* Few riders insist, so for them it is safe to ease further. */
    bool insisted = line->insist || front->controls.line.insist;
    double floor_mps = rear->group.speed_mps - (insisted ? 3 : 1) * ZIP_EASE_MPS;
    double eased_mps = greater(front->speed_mps - (insisted ? 1.5 : 1) * ZIP_EASE_MPS, floor_mps);
    rear->room.zip_mps = lesser(rear->room.zip_mps, eased_mps);
}

/* The rider whose room is being found. Only their own turn sets the last four, so those are kept
 * here until it ends. */
typedef struct {
    const Spot *spot;
    Rider *rider;
    double safe_gap_m, swing_m;
    double follow_mps, advance_m, wheel_gap_m;
    int wheel;
} Rear;

static inline void follow(Rear *rear, const Spot *front, Rider *riders, double gap_m,
                          double clear_m)
{
    if (rear->spot->insists_on_passing &&
        gap_m < MAKING_WAY_S * (rear->rider->controls.line.speed_mps - front->speed_mps - 0.3))
        riders[front->rider].room.passer_m = rear->spot->offset_m;

    /* The root is the lesser from 1 m on. */
    double excess_m = clear_m - rear->safe_gap_m;
    double closing_mps = 2 * lesser(excess_m, sqrt(greater(excess_m, 0)));
    rear->follow_mps = lesser(rear->follow_mps, greater(front->speed_mps + closing_mps, 0));
    rear->advance_m = lesser(rear->advance_m, greater(gap_m - TYRE_CLEARANCE_M, 0));
    rear->wheel += (front->rider - rear->wheel) & -(clear_m < rear->wheel_gap_m);
    rear->wheel_gap_m = lesser(clear_m, rear->wheel_gap_m);
}

/* For two who are elbow to elbow, of whom one presses. */
__attribute__((noinline)) static void give_way(Rider *rear, Rider *front, double across_m)
{
    Rider *left = across_m > 0 ? rear : front, *right = across_m > 0 ? front : rear;
    zip(rear, front);
    if (left->shoves > 0)
        right->room.shove = 1;
    if (right->shoves < 0)
        left->room.shove = -1;
}

static inline void keep_apart(const Rear *rear, const Spot *front, Rider *riders, double across_m)
{
    Room *own = &rear->rider->room, *other = &riders[front->rider].room;
    double spare_m = fabs(across_m) - ELBOW_ROOM_M - rear->swing_m;
    double share_m = greater(spare_m, 0) / 2;
    size_t side = across_m > 0;
    own->sideways_m[side] = lesser(own->sideways_m[side], share_m);
    other->sideways_m[!side] = lesser(other->sideways_m[!side], share_m);
    if (spare_m < -SWING_IGNORED_M) {
        (side ? own : other)->push_mps += PUSH_PER_S * spare_m;
        (side ? other : own)->push_mps -= PUSH_PER_S * spare_m;
    }
    if ((rear->spot->presses | front->presses) && share_m < 0.05)
        give_way(rear->rider, &riders[front->rider], across_m);
}

/* Everyone in one strip who is within touching range, and one more. */
__attribute__((always_inline)) static inline void
check_strip(const Neighbours *neighbours, Rider *riders, Rear *rear, int rank, int link)
{
    const Spot *own = rear->spot;
    double laps_m = 0;
    for (int last = rank, other = own->ahead[link];;) {
        if (__builtin_expect(other <= last, false)) {
            if (other < 0)
                return;
            laps_m += neighbours->lap_m; /* the link crosses the line */
        }
        const Spot *front = &neighbours->spots[other];
        double distance_m = front->lap_m - own->lap_m + laps_m;
        if (distance_m > SIGHT_M)
            return;
        double gap_m = distance_m - RIDER_LENGTH_M, across_m = front->offset_m - own->offset_m;
        double clear_m = gap_m - greater(own->extra_length_m, front->extra_length_m);
        if (fabs(across_m) < IN_LINE_M)
            follow(rear, front, riders, gap_m, clear_m);
        else if (contact_is_abreast(clear_m, own->speed_mps, front->speed_mps))
            keep_apart(rear, front, riders, across_m);
        if (clear_m > TOUCHING_RANGE_M)
            return;
        last = other;
        other = front->ahead[STRIP_OWN];
    }
}

/* Before a hairpin a whole row moves outwards, each rider passing the need on to the next. */
int8_t contact_way_to_shove(const Rider *rider)
{
    const Side *sides = rider->stretch->sides;
    int8_t outwards = sides[0].funnel_m < sides[1].funnel_m ? 1 : -1;
    bool too_far_in = !is_in_funnel(rider) && rider->offset_m * outwards < 0;
    return (int8_t)(too_far_in || rider->room.shove == outwards ? outwards : 0);
}

void contact_find_room(const Neighbours *neighbours, Rider *riders)
{
    const Neighbours fixed = *neighbours; /* which no write to a rider can touch */
    for (int rank = 0; rank < fixed.count; rank++) {
        const Spot *spot = &fixed.spots[rank];
        if (rank + PREFETCH_AHEAD < fixed.count)
            memory_prefetch(&riders[spot[PREFETCH_AHEAD].rider].room, sizeof(Room));
        Room *room = &riders[spot->rider].room;
        double swing_m = SWING_M2 * spot->bend_per_m;
        Rear rear = {spot,
                     &riders[spot->rider],
                     rider_safe_gap_m(spot->speed_mps),
                     swing_m > SWING_IGNORED_M ? swing_m : 0,
                     SPEED_MAX_MPS,
                     FAR_M,
                     FAR_M,
                     -1};
        check_strip(&fixed, riders, &rear, rank, STRIP_LEFT);
        check_strip(&fixed, riders, &rear, rank, STRIP_OWN);
        check_strip(&fixed, riders, &rear, rank, STRIP_RIGHT);
        room->follow_mps = rear.follow_mps;
        room->advance_m = rear.advance_m;
        room->wheel_gap_m = rear.wheel_gap_m;
        room->wheel = rear.wheel;
    }
}
