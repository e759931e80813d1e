/* The rider's fastest ride over each course and distance. */
#pragma once

#include "client/store/journal.h"
#include "common/course/course.h"

/* All zero is none. */
typedef struct {
    double time_s;
    float *distances_m; /* at each second from the start */
    int count;
} Ghost;

uint64_t ghost_key(const Course *course, int laps, bool from_trainer);
Ghost ghost_load(Profile profile, uint64_t key);
void ghost_free(Ghost *ghost);
/* Keeps a finished ride if it is the first or the fastest, and has every second from `start_s` on.
 * Gives the time that it beat, or 0. */
double ghost_offer(Profile profile, uint64_t key, const JournalContents *ride, int start_s,
                   double time_s);
/* It stops on the line. */
double ghost_distance_m(const Ghost *ghost, double time_s);
/* When it first got there. */
double ghost_time_s(const Ghost *ghost, double distance_m);
