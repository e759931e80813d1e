/* One rider's snapshots: the riders near them every time, and the rest in turns. */
#pragma once

#include "proto/snapshot.h"
#include "server/race/runner.h"

enum { NEAR_M = 300, NEAR_RIDERS_MAX = 100, FAR_EVERY = 10 };

/* All zero but for `rider` is a fresh start, whose first snapshot has everybody. */
typedef struct {
    RiderNumber rider;
    bool watching; /* for somebody else, who may not know how that rider feels */
    SnapshotBaseline baseline;
    uint32_t written;
    double narrowed_m; /* taken off NEAR_M while a big bunch is around */
    Buffer riders;
} Viewpoint;

void viewpoint_free(Viewpoint *viewpoint);
/* Appends a packed Reply. False for a frame from before the rider joined. */
bool viewpoint_write(Viewpoint *viewpoint, const RaceFrame *frame, Buffer *out);
