/* The neighbour index: an insertion sort, then one sweep from the front that links the strips. */
#include "server/sim/neighbours.h"

#include "common/base/maths.h"
#include "common/base/memory.h"

#include <stdlib.h>

/* Riders two strips apart cannot touch within a tick. On a road wider than all the strips, the
 * outermost ones are wider too, which is slower but still right. */
static const double STRIP_WIDTH_M = 0.7;
/* Hairpins take more room between riders than that. */
static const double HAIRPIN_STRIP_WIDTH_M = 1, HAIRPIN_PER_M = 0.1;
enum { STRIP_COUNT = 48, PREFETCH_AHEAD = 12 };
static const double MOVE_ALLOWED_M = 0.7;

Neighbours neighbours_create(const Road *road, int capacity)
{
    double bend_per_m = 0;
    for (const Stretch *stretch = road->stretches; stretch < road->stretches + road->count;
         stretch++)
        bend_per_m = greater(bend_per_m, stretch_bend_per_m(stretch));
    return (Neighbours){
        .strips_per_m = 1 / (bend_per_m > HAIRPIN_PER_M ? HAIRPIN_STRIP_WIDTH_M : STRIP_WIDTH_M),
        .spots = memory_zeroed(capacity, sizeof(Spot)),
        .lap_m = road->lap_m,
        .loop = road->loop,
    };
}

void neighbours_free(Neighbours *neighbours)
{
    free(neighbours->spots);
    *neighbours = (Neighbours){0};
}

/* For a line somewhat further in, so that the room is there before the rider moves. */
inline double neighbours_extra_length_m(const Rider *rider)
{
    const Stretch *stretch = rider->stretch;
    double left = stretch->sides[0].bend_per_m * (MOVE_ALLOWED_M - rider->offset_m);
    double right = stretch->sides[1].bend_per_m * (MOVE_ALLOWED_M + rider->offset_m);
    double shortening = lesser(greater(left, right), 0.65);
    return shortening > 0.01 ? RIDER_LENGTH_M * shortening / (1 - shortening) : 0;
}

/* `spots` has `count` already. */
__attribute__((always_inline)) static inline void insert(Spot *spots, int count, const Rider *rider,
                                                         int index)
{
    const LineChoice *line = &rider->controls.line;
    Spot *spot = spots + count;
    for (; spot > spots && spot[-1].lap_m > rider->lap_m; spot--)
        *spot = spot[-1];
    spot->lap_m = rider->lap_m;
    spot->offset_m = rider->offset_m;
    spot->speed_mps = rider->speed_mps;
    spot->bend_per_m = stretch_bend_per_m(rider->stretch);
    spot->extra_length_m = neighbours_extra_length_m(rider);
    spot->rider = index;
    spot->has_new_aim = line->state != rider->steered_as;
    spot->insists_on_passing = (line->state == SWARM_ESCAPING) & line->insist;
    spot->presses = rider_presses(rider);
}

/* From 1, leaving an empty strip beyond each edge. */
static int strip_of(const Neighbours *neighbours, int rank)
{
    return clamp_int(
        (int)(neighbours->spots[rank].offset_m * neighbours->strips_per_m + STRIP_COUNT / 2.0), 1,
        STRIP_COUNT - 2);
}

static void link_strips(Neighbours *neighbours)
{
    Spot *spots = neighbours->spots;
    /* Wider than a link, or gcc reads two at once, which stalls on the write to one of them. */
    long nearest[STRIP_COUNT];
    for (int strip = 0; strip < STRIP_COUNT; strip++)
        nearest[strip] = -1;
    /* Those just past the line are ahead of those about to cross it. */
    for (int rank = 0; neighbours->loop && rank < neighbours->count; rank++) {
        if (spots[rank].lap_m > SIGHT_M)
            break;
        int strip = strip_of(neighbours, rank);
        if (nearest[strip] < 0)
            nearest[strip] = rank;
    }
    for (int rank = neighbours->count - 1; rank >= 0; rank--) {
        int strip = strip_of(neighbours, rank);
        spots[rank].ahead[STRIP_LEFT] = (int)nearest[strip - 1];
        spots[rank].ahead[STRIP_OWN] = (int)nearest[strip];
        spots[rank].ahead[STRIP_RIGHT] = (int)nearest[strip + 1];
        nearest[strip] = rank;
    }
}

void neighbours_rebuild(Neighbours *neighbours, Rider *riders, const int *members, int count)
{
    Spot *spots = neighbours->spots;
    int kept = 0;
    for (int rank = 0, old_count = neighbours->count; rank < old_count; rank++) {
        if (rank + PREFETCH_AHEAD < old_count)
            memory_prefetch(&riders[spots[rank + PREFETCH_AHEAD].rider], offsetof(Rider, room));
        int index = spots[rank].rider;
        if (riders[index].solid)
            insert(spots, kept++, &riders[index], index);
        else
            riders[index].indexed = false;
    }
    /* Backwards, because the grid fills from the front. */
    for (int i = count - 1; i >= 0; i--) {
        int index = members ? members[i] : i;
        if (riders[index].solid && !riders[index].indexed) {
            riders[index].indexed = true;
            insert(spots, kept++, &riders[index], index);
        }
    }
    neighbours->count = kept;
    link_strips(neighbours);
}

/* Adds the riders from rank `from` up to but not `to`, who are `laps_m` further than their places
 * say. False if it stopped short. */
static inline bool collect(const Neighbours *neighbours, int rank, int from, int to, int step,
                           double laps_m, double range_m, int max, Nearby *out)
{
    const Spot *spots = neighbours->spots;
    double own_m = spots[rank].lap_m;
    int count = out->count, other = from;
    for (; other != to && count < max; other += step, count++) {
        double apart_m = step > 0 ? spots[other].lap_m - own_m : own_m - spots[other].lap_m;
        double gap_m = apart_m + laps_m - RIDER_LENGTH_M;
        if (gap_m > range_m)
            break;
        out->gap_m[count] = gap_m;
        out->offset_m[count] = spots[other].offset_m;
        out->spots[count] = &spots[other];
    }
    out->count = count;
    out->gap_m[count] = FAR_M;
    out->offset_m[count] = 0;
    return other == to;
}

void neighbours_ahead(const Neighbours *neighbours, int rank, double range_m, int max, Nearby *out)
{
    out->count = 0;
    if (collect(neighbours, rank, rank + 1, neighbours->count, 1, 0, range_m, max, out) &&
        neighbours->loop)
        collect(neighbours, rank, 0, rank, 1, neighbours->lap_m, range_m, max, out);
}

void neighbours_behind(const Neighbours *neighbours, int rank, double range_m, int max, Nearby *out)
{
    out->count = 0;
    if (collect(neighbours, rank, rank - 1, -1, -1, 0, range_m, max, out) && neighbours->loop)
        collect(neighbours, rank, neighbours->count - 1, rank, -1, neighbours->lap_m, range_m, max,
                out);
}
