/* Who is where on the road: the riders near you and the groups, with their gaps in time. A gap is
 * how long ago the rider in front passed the place where the other is now. It reads no clock. */
#pragma once

#include "client/link/field.h"

enum { GAPS_NEARBY_MAX = 11, GAPS_GROUPS_MAX = 8 };

typedef struct {
    const FieldRider *rider;
    int position;        /* on the road, from 1; 0 for a ghost */
    double gap_s, gap_m; /* positive ahead of you */
} RiderGap;

typedef struct {
    const FieldRider *first;
    int rider_count, people_count;
    double front_m, back_m;
    double behind_leader_s;
    double gap_s; /* between you and its nearer end: positive ahead, 0 for your own */
    bool yours;
} RoadGroup;

typedef struct {
    RiderGap nearby[GAPS_NEARBY_MAX]; /* front first, with you among them */
    int nearby_count;
    /* Front first. Of more than fit: the leaders, yours, those next to it, and the largest. */
    RoadGroup groups[GAPS_GROUPS_MAX];
    int group_count;
    RiderGap ghost; /* its `rider` is NULL without one */
} Gaps;

/* Where everybody has been lately. All zero is empty. */
typedef struct {
    struct Trail *trails; /* by number, from 1 */
    size_t capacity;
    int count;
    double time_s;
} GapMemory;

/* `you` is among `riders`, and the answer points into them. */
Gaps gaps_measure(GapMemory *memory, const FieldRider *riders, int count, const FieldRider *you,
                  double time_s);
void gap_memory_free(GapMemory *memory);
