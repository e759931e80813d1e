/* Leaving the road and coming back to it. */
#include "server/sim/roadside.h"

#include "server/sim/contact.h"

#include <math.h>

enum {
    STANDING_TICKS = 2 * TICK_HZ,
    QUEUEING_TICKS = 12 * TICK_HZ, /* longer, so that whoever causes a queue leaves it first */
    RETURN_PERIOD = TICK_HZ / 4,
};

static const double ROLLING_MPS = 0.4;
static const double VERGE_M = 0.8;

static bool is_in_the_way(const Rider *rider, const Rider *other, const Road *road)
{
    if (!other->solid || other->party != rider->party ||
        fabs(other->offset_m - rider->offset_m) >= ELBOW_ROOM_M)
        return false;
    double ahead_m = other->lap_m - rider->lap_m;
    if (road->loop && fabs(ahead_m) > road->lap_m / 2)
        ahead_m -= copysign(road->lap_m, ahead_m);
    const Rider *rear = ahead_m > 0 ? rider : other, *front = ahead_m > 0 ? other : rider;
    return contact_is_abreast(fabs(ahead_m) - RIDER_LENGTH_M - neighbours_extra_length_m(rider),
                              rear->speed_mps, front->speed_mps);
}

/* Few riders are coming back at any time, so this can afford to look at everyone. */
bool roadside_has_room(const Rider *rider, const Rider *riders, int count, const Road *road)
{
    if (fabs(rider->offset_m) > rider->stretch->edge_m)
        return false;
    for (int index = 0; index < count; index++)
        if (is_in_the_way(rider, &riders[index], road))
            return false;
    return true;
}

void roadside_watch(Rider *rider)
{
    bool queueing = rider->room.follow_mps < ROLLING_MPS;
    rider->still_ticks = rider->speed_mps < ROADSIDE_STILL_MPS ? rider->still_ticks + 1 : 0;
    rider->free_ticks = rider->still_ticks ? rider->free_ticks + !queueing : 0;
    if (rider->controls.pull_over || rider->free_ticks >= STANDING_TICKS ||
        rider->still_ticks >= QUEUEING_TICKS) {
        rider->solid = rider->asks_for_room = false;
        rider->still_ticks = rider->free_ticks = 0;
        rider->drag_factor = 1;
        rider->shelterer = -1;
    }
}

void roadside_ride(Rider *riders, int count, int index, const Road *road, uint32_t tick)
{
    Rider *rider = &riders[index];
    if (rider->solitary && !rider->controls.pull_over) {
        rider->target_m = stretch_funnel(rider->stretch, rider->lane_m, 0.05);
        return;
    }
    double side = rider->offset_m < 0 ? -1 : 1;
    if (rider->controls.pull_over || rider->speed_mps < ROLLING_MPS) {
        rider->target_m = side * (rider->stretch->edge_m + VERGE_M);
        return;
    }
    rider->target_m = stretch_funnel(rider->stretch, side * FAR_M, 0.05);
    if (rider_is_due(index, tick, RETURN_PERIOD) && roadside_has_room(rider, riders, count, road)) {
        rider->solid = true;
        rider->target_m = rider->offset_m;
    }
}
