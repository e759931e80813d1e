#include "server/race/stand_in.h"

#include "common/base/maths.h"
#include "server/sim/steering.h"

static const double WHEEL_GAP_M = 1, CLOSING_PER_S = 0.3, CLOSING_MAX_MPS = 1.5, RESPONSE_S = 1;

void stand_in_watch(StandIn *stand_in, double work_j)
{
    stand_in->watts[stand_in->seconds_seen++ % STAND_IN_MEMORY_S] =
        (float)(work_j - stand_in->work_j);
    stand_in->work_j = work_j;
}

double stand_in_usual_w(const StandIn *stand_in)
{
    float sorted[STAND_IN_MEMORY_S] = {0};
    int count = clamp_int(stand_in->seconds_seen, 0, STAND_IN_MEMORY_S);
    for (int i = 0; i < count; i++) {
        int slot = i;
        for (; slot > 0 && sorted[slot - 1] > stand_in->watts[i]; slot--)
            sorted[slot] = sorted[slot - 1];
        sorted[slot] = stand_in->watts[i];
    }
    return (int)(greater(sorted[count / 2], 0) + 0.5);
}

void stand_in_begin(StandIn *stand_in, double ftp_w)
{
    double work_j = 0;
    for (int second = 0; second < STAND_IN_MEMORY_S; second++)
        work_j += stand_in->watts[second];
    stand_in->most_w = lesser(ftp_w, work_j / clamp(stand_in->seconds_seen, 1, STAND_IN_MEMORY_S));
    int allowed = STAND_IN_RACE_MAX_S * TICK_HZ - stand_in->ticks_ridden;
    stand_in->ticks_left =
        stand_in->most_w > 0 ? clamp_int(allowed, 0, STAND_IN_TURN_MAX_S * TICK_HZ) : 0;
    stand_in->is_counted = false;
}

/* The speed of the rider one place ahead, or its own if it is on the front. */
static double holding_speed_mps(const Rider *rider)
{
    const Group *group = &rider->group;
    if (group->next_gap_m >= FAR_M)
        return lesser(rider->speed_mps, group->speed_mps);
    return group->next_mps +
           clamp(CLOSING_PER_S * (group->next_gap_m - WHEEL_GAP_M), 0, CLOSING_MAX_MPS);
}

void stand_in_ride(StandIn *stand_in, Rider *rider, const Road *road)
{
    stand_in->turns += !stand_in->is_counted;
    stand_in->is_counted = true;
    stand_in->ticks_left--;
    stand_in->ticks_ridden++;

    bool is_alone = rider->solitary || rider->group.size <= 1;
    double speed_mps = holding_speed_mps(rider);
    Resistance load = rider_load(rider, road, rider->drag_factor);
    double needed_w = physics_power_w(&load, greater(rider->speed_mps, 1),
                                      (speed_mps - rider->speed_mps) / RESPONSE_S);
    bool leads = !is_alone && rider->group.behind_pacer_m < 0;
    Controls *controls = &rider->controls;
    controls->power_w = is_alone ? stand_in->most_w : clamp(needed_w, 0, stand_in->most_w);
    controls->line =
        (LineChoice){leads ? SWARM_YIELDING : SWARM_NORMAL, rider->group.speed_mps, FAR_M};
    controls->sets_pace = controls->pull_over = false;
}
