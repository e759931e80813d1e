/* Standings by insertion sort, and groups by cutting them at every long gap. */
#include "server/sim/groups.h"

/* Beyond this there is little shelter left to share. */
static const double GROUP_GAP_M = 15;
static const double CATCHING_MPS = 0.3;

void standings_update(Standings *standings, Rider *riders)
{
    int *order = standings->order, count = 0;
    for (int i = 0; i < standings->count; i++) {
        int index = order[i];
        if (!riders[index].racing)
            continue;
        int place = count++;
        for (; place > 0 && riders[order[place - 1]].distance_m < riders[index].distance_m;
             place--) {
            order[place] = order[place - 1];
            riders[order[place]].standing = place;
        }
        order[place] = index;
        riders[index].standing = place;
    }
    standings->count = count;
}

static double gap_m(const Rider *front, const Rider *rear)
{
    return front->distance_m - rear->distance_m - RIDER_LENGTH_M;
}

/* The first who is willing; but a group that catches slower riders does not brake to their speed,
 * so whoever was leading it goes on doing so. */
static int find_pacer(const Rider *riders, const int *members, int size)
{
    int pacer = -1;
    for (int place = 0; place < size; place++) {
        int index = members[place];
        const Rider *rider = &riders[index];
        if (!rider->controls.sets_pace || !rider->solid)
            continue;
        if (pacer < 0 || (rider->group.pacer == index && rider->group.size > 1 &&
                          rider->speed_mps > riders[pacer].speed_mps + CATCHING_MPS))
            pacer = index;
    }
    return pacer < 0 ? members[0] : pacer;
}

static void describe_group(Rider *riders, const int *members, int size, double chase_m)
{
    int pacer = find_pacer(riders, members, size);
    const Rider *next = NULL;
    for (int place = 0; place < size; place++) {
        Rider *rider = &riders[members[place]];
        rider->group = (Group){
            .size = size,
            .place = place,
            .pacer = pacer,
            .speed_mps = riders[pacer].speed_mps,
            .acceleration_mps2 = riders[pacer].acceleration_mps2,
            .line_m = riders[pacer].offset_m,
            .behind_pacer_m = riders[pacer].distance_m - rider->distance_m,
            .next_gap_m = next ? gap_m(next, rider) : FAR_M,
            .next_mps = next ? next->speed_mps : 0,
            .chase_m = chase_m,
        };
        if (rider->solid)
            next = rider;
    }
}

void groups_update(const Standings *standings, Rider *riders)
{
    const int *order = standings->order;
    double chase_m = FAR_M;
    for (int first = 0, end = 1; end <= standings->count; end++) {
        double behind_m =
            end < standings->count ? gap_m(&riders[order[end - 1]], &riders[order[end]]) : FAR_M;
        if (behind_m <= GROUP_GAP_M)
            continue;
        describe_group(riders, &order[first], end - first, chase_m);
        chase_m = behind_m;
        first = end;
    }
}
