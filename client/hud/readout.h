/* The HUD's numbers, steadied for tired eyes: power is a three-second mean, and nothing changes
 * more than twice a second. It reads no clock. All zero is a readout that has seen nothing. */
#pragma once

#include "client/ride/ride.h"
#include "client/toolkit/words.h"

enum { READOUT_STEP_MS = 500, READOUT_STEPS = 6, READOUT_NEARBY_MAX = 5, READOUT_GROUPS_MAX = 5 };

typedef struct {
    char name[NAME_SIZE + sizeof "Stand-in:"];
    bool bot, you, is_mate;
    bool is_leader; /* of the series, or of a group ride */
    double gap_s;   /* since the one ahead passed where the other is; negative is ahead of you */
    double effort_wkg;
} NearbyRider;

/* Riders with less than two seconds between one and the next, or all who have finished. */
typedef struct {
    int size;
    double gap_s; /* between its near end and your group's; negative is ahead */
    RiderNumber front;
    double front_m, tail_m;
    bool leads, has_finished, has_you;
} RoadGroup;

typedef struct {
    RideNumbers numbers;
    double effort_wkg;
    RoadGroup groups[READOUT_GROUPS_MAX]; /* from the front: the leaders, and those near yours */
    int group_count;
    NearbyRider nearby[READOUT_NEARBY_MAX]; /* from the front, with you among them */
    int nearby_count;
    bool has_leader; /* of a group ride, on the road */
    double leader_gap_s;
    double own_start_s; /* where riders are timed from it; 0 if it was not seen */

    struct {
        double work_j, duration_s;
    } steps[READOUT_STEPS]; /* newest first */
    bool started;
    int64_t updated_ms, shown_ms;
} Readout;

/* Call every frame, from the pen on. */
void readout_update(Readout *readout, const RideView *view, int64_t now_ms);
/* Of the series, or of a group ride. */
bool readout_is_leader(const RideView *view, const FieldRider *rider);
/* The next rider up the road from `from`, or down it. NULL if there is none. */
const FieldRider *readout_neighbour(const RideView *view, const FieldRider *from, bool ahead);
/* What the rider may be told to ease off by: 0 unless they mean to sit on a wheel, and choose their
 * own watts. */
int readout_spare_w(const Readout *readout, const RideView *view, bool holds_watts);
/* "12.6" and "km to go". Returns whether the finish is close. */
bool readout_to_go(char number[WORDS_SIZE], char label[WORDS_SIZE], const RideNumbers *numbers,
                   const ListedEvent *event, const Units *units);
