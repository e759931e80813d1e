/* Power is weighted by time rather than by frames, so a slow machine shows the same mean. */
#include "client/ui/readout.h"

#include "common/base/maths.h"
#include "common/base/memory.h"
#include "common/base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A gap is the time that the rider behind needs to cover it; at a standstill that has no end. */
#define GAP_SPEED_MIN_MPS 3.0
#define GROUP_GAP_S 3.0

static bool is_ahead(const FieldRider *rider, const FieldRider *other)
{
    if (rider->distance_m != other->distance_m)
        return rider->distance_m > other->distance_m;
    return rider->number < other->number;
}

const FieldRider *readout_neighbour(const RideView *view, const FieldRider *from, bool ahead)
{
    const FieldRider *nearest = NULL;
    for (const FieldRider *rider = view->riders; rider < view->riders + view->rider_count; rider++)
        if (rider != from && is_ahead(rider, from) == ahead &&
            (!nearest || is_ahead(nearest, rider) == ahead))
            nearest = rider;
    return nearest;
}

static const char *mark_of(const FieldRider *rider)
{
    if (rider->flags & RIDER_STAND_IN)
        return "Stand-in: ";
    return (rider->flags & (RIDER_LINK_LOST | RIDER_FINISHED)) == RIDER_LINK_LOST ? "No link: "
                                                                                  : "";
}

static void list_nearby(Readout *readout, const RideView *view)
{
    /* Widen from you, to the front first, so that the list stays full at either end of a race. */
    const FieldRider *you = view->you, *first = you, *last = you;
    int count = 1;
    for (int turn = 0; turn < 2 * READOUT_NEARBY_MAX && count < READOUT_NEARBY_MAX; turn++) {
        bool ahead = turn % 2 == 0;
        const FieldRider **end = ahead ? &first : &last,
                         *next = readout_neighbour(view, *end, ahead);
        if (next) {
            *end = next;
            count++;
        }
    }
    readout->nearby_count = 0;
    for (const FieldRider *rider = first; rider && readout->nearby_count < count;
         rider = readout_neighbour(view, rider, false)) {
        const FieldRider *chaser = is_ahead(rider, you) ? you : rider;
        NearbyRider *row = &readout->nearby[readout->nearby_count++];
        text_format(row->name, sizeof row->name, "%s%s", mark_of(rider), rider->name);
        row->bot = rider->bot;
        row->you = rider == you;
        row->gap_s =
            (you->distance_m - rider->distance_m) / greater(chaser->speed_mps, GAP_SPEED_MIN_MPS);
    }
}

static int front_first(const void *left, const void *right)
{
    return is_ahead(left, right) ? -1 : 1;
}

static double gap_s(const FieldRider *ahead, const FieldRider *behind)
{
    return (ahead->distance_m - behind->distance_m) / greater(behind->speed_mps, GAP_SPEED_MIN_MPS);
}

static void list_groups(Readout *readout, const RideView *view)
{
    FieldRider *riders = memory_zeroed(view->rider_count + 1, sizeof *riders);
    int *starts = memory_zeroed(view->rider_count + 1, sizeof *starts), count = 0, groups = 0,
        yours = -1;
    for (int i = 0; i < view->rider_count; i++)
        if (!(view->riders[i].flags & RIDER_FINISHED))
            riders[count++] = view->riders[i];
    qsort(riders, count, sizeof *riders, front_first);
    for (int i = 0; i < count; i++) {
        if (i == 0 || gap_s(&riders[i - 1], &riders[i]) > GROUP_GAP_S)
            starts[groups++] = i;
        yours = riders[i].number == view->you->number ? groups - 1 : yours;
    }
    starts[groups] = count;
    int first = clamp_int(yours - 2, 0, (int)greater(groups - READOUT_GROUPS_MAX, 0));
    readout->group_count =
        yours < 0 || view->phase == RIDE_PEN ? 0 : (int)lesser(groups, READOUT_GROUPS_MAX);
    for (int i = 0; i < readout->group_count; i++) {
        int group = i == 0 ? 0 : first + i;
        readout->groups[i] = (RoadGroup){
            .size = starts[group + 1] - starts[group],
            .gap_s = group < yours ? -gap_s(&riders[starts[group + 1] - 1], &riders[starts[yours]])
                     : group > yours ? gap_s(&riders[starts[yours + 1] - 1], &riders[starts[group]])
                                     : 0,
            .leads = group == 0,
            .has_you = group == yours,
        };
    }
    free(starts);
    free(riders);
}

void readout_update(Readout *readout, const RideView *view, int64_t now_ms)
{
    if (readout->started) {
        double elapsed_s = (now_ms - readout->updated_ms) / 1000.0;
        readout->steps[0].work_j += view->numbers.power_w * elapsed_s;
        readout->steps[0].duration_s += elapsed_s;
    }
    readout->updated_ms = now_ms;
    if (readout->started && now_ms - readout->shown_ms < READOUT_STEP_MS)
        return;

    double work_j = 0, duration_s = 0;
    for (int i = 0; i < READOUT_STEPS; i++) {
        work_j += readout->steps[i].work_j;
        duration_s += readout->steps[i].duration_s;
    }
    memmove(&readout->steps[1], &readout->steps[0], (READOUT_STEPS - 1) * sizeof readout->steps[0]);
    memset(&readout->steps[0], 0, sizeof readout->steps[0]);
    readout->started = true;
    readout->shown_ms = now_ms;
    readout->numbers = view->numbers;
    if (duration_s > 0)
        readout->numbers.power_w = round(work_j / duration_s);
    readout->effort_wkg = view->you->effort_wkg;
    list_nearby(readout, view);
    list_groups(readout, view);
}
