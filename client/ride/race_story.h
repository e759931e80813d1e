/* Where a race was won and lost, from the rider's own seconds. */
#pragma once

#include "client/store/summary.h"

enum { STORY_EFFORTS_MAX = 6 };

/* It ends with its last hard second, once the rider has eased for ten. */
typedef struct {
    int from_s, length_s;
    double from_m, mean_w;
    double cost, left; /* shares of the whole reserve */
} CostlyEffort;

typedef struct {
    int duration_s, wind_s;
    CostlyEffort efforts[STORY_EFFORTS_MAX]; /* the dearest that cost 8% or more, in order */
    int effort_count;
    /* After it they had no shelter for the last 30 s or more. All 0 if there is none such. */
    struct {
        int time_s;
        double distance_m, reserve;
    } last_wheel;
    double reserve[CHART_POINTS], shelter[CHART_POINTS]; /* from 0 to 1, at even steps in time */
} RaceStory;

/* The ride needs at least two records. */
RaceStory race_story_of(const JournalContents *ride, const Body *body);
