#include "server/race/gaps.h"

void gaps_extend(Passings *passings, const Race *race)
{
    uint32_t tick = race_tick(race);
    if (tick % TICK_HZ != 0 && tick != 1)
        return;
    int count = race_rider_count(race);
    float *distances_m = passings_add(passings, (double)tick / TICK_HZ, count);
    for (int number = 1; number <= count; number++)
        distances_m[number - 1] = (float)race_whereabouts(race, number).distance_m;
}

static bool is_in_the_race(const RiderView *rider)
{
    return !(rider->flags & RIDER_OUT) && rider->wait_s == 0;
}

static bool is_ahead(Whereabouts rider, Whereabouts other)
{
    return rider.distance_m != other.distance_m ? rider.distance_m > other.distance_m
                                                : rider.time_s < other.time_s;
}

void gaps_measure(const Passings *passings, const Race *race, RiderView *riders)
{
    Whereabouts leaders[CATEGORY_COUNT + 1] = {0};
    for (int number = 1; number <= race_rider_count(race); number++) {
        Whereabouts rider = race_whereabouts(race, number);
        Whereabouts *leader = &leaders[race_entrant(race, number)->gate.category];
        if (is_in_the_race(&riders[number - 1]) && (!leader->number || is_ahead(rider, *leader)))
            *leader = rider;
    }
    for (int number = 1; number <= race_rider_count(race); number++) {
        Whereabouts leader = leaders[race_entrant(race, number)->gate.category];
        if (is_in_the_race(&riders[number - 1]))
            riders[number - 1].gap_s =
                (float)passings_gap_s(passings, leader, race_whereabouts(race, number));
    }
}
