/* Power is weighted by time rather than by frames, so a slow machine shows the same mean. */
#include "client/ui/readout.h"

#include "common/base/maths.h"
#include "common/base/text.h"

#include <math.h>
#include <string.h>

/* A gap is the time that the rider behind needs to cover it; at a standstill that has no end. */
#define GAP_SPEED_MIN_MPS 3.0

static bool is_ahead(const FieldRider *rider, const FieldRider *other)
{
    if (rider->distance_m != other->distance_m)
        return rider->distance_m > other->distance_m;
    return rider->number < other->number;
}

/* The next rider up the road from `from`, or down it. NULL if there is none. */
static const FieldRider *neighbour(const RideView *view, const FieldRider *from, bool ahead)
{
    const FieldRider *nearest = NULL;
    for (const FieldRider *rider = view->riders; rider < view->riders + view->rider_count; rider++)
        if (rider != from && is_ahead(rider, from) == ahead &&
            (!nearest || is_ahead(nearest, rider) == ahead))
            nearest = rider;
    return nearest;
}

static void list_nearby(Readout *readout, const RideView *view)
{
    /* Widen from you, to the front first, so that the list stays full at either end of a race. */
    const FieldRider *you = view->you, *first = you, *last = you;
    int count = 1;
    for (int turn = 0; turn < 2 * READOUT_NEARBY_MAX && count < READOUT_NEARBY_MAX; turn++) {
        bool ahead = turn % 2 == 0;
        const FieldRider **end = ahead ? &first : &last, *next = neighbour(view, *end, ahead);
        if (next) {
            *end = next;
            count++;
        }
    }
    readout->nearby_count = 0;
    for (const FieldRider *rider = first; rider && readout->nearby_count < count;
         rider = neighbour(view, rider, false)) {
        const FieldRider *chaser = is_ahead(rider, you) ? you : rider;
        NearbyRider *row = &readout->nearby[readout->nearby_count++];
        text_copy(row->name, sizeof row->name, rider->name);
        row->bot = rider->bot;
        row->you = rider == you;
        row->gap_s =
            (you->distance_m - rider->distance_m) / greater(chaser->speed_mps, GAP_SPEED_MIN_MPS);
    }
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
    list_nearby(readout, view);
}
