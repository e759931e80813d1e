/* A workout: steps of power, one after another, with words along the way. */
#pragma once

#include "common/base/error.h"

#include <stddef.h>

enum {
    WORKOUT_MAX_S = 24 * 3600,
    WORKOUT_STEPS_MAX = 100000,
    WORKOUT_CUES_MAX = 10000,
    WORKOUT_NAME_SIZE = 241,
    WORKOUT_TEXT_SIZE = 400,
};

/* The first two have no target, and a trainer follows the road. */
typedef enum { STEP_FREE, STEP_ALL_OUT, STEP_OF_FTP, STEP_IN_WATTS } StepKind;

typedef struct {
    StepKind kind;
    double duration_s;
    double from, to; /* at its start and its end: shares of FTP, or watts */
    int cadence_rpm; /* 0 leaves it to the rider */
    bool is_test;    /* of a ramp test, which goes on until the rider cannot */
} WorkoutStep;

typedef struct {
    double at_s, shown_s;
    char text[WORKOUT_TEXT_SIZE];
} WorkoutCue;

/* All zero is empty. */
typedef struct {
    char name[WORKOUT_NAME_SIZE], description[WORKOUT_TEXT_SIZE];
    WorkoutStep *steps;
    WorkoutCue *cues;
    int step_count, cue_count;
    size_t step_capacity, cue_capacity;
    double duration_s;
} Workout;

void workout_free(Workout *workout);
Workout workout_copy(const Workout *workout);
/* Refuses what no rider could do, and a workout that grows past its limits. A step that takes no
 * time is left out. */
bool workout_add_step(Workout *workout, WorkoutStep step, Error *err);
/* A `shown_s` of 0 selects the usual time. Empty text is left out. */
bool workout_add_cue(Workout *workout, double at_s, double shown_s, const char *text, Error *err);

static inline bool step_has_target(const WorkoutStep *step)
{
    return step->kind >= STEP_OF_FTP;
}

/* When `share` of the step has gone; 0 if it has no target. */
double step_power_w(const WorkoutStep *step, double share, double ftp_w);
/* Over the steps that have a target; 0 if none has. */
double workout_mean_power_w(const Workout *workout, double ftp_w);
/* As a ride's load is counted, with steps that have no target taken as easy or very hard. */
double workout_load(const Workout *workout, double ftp_w);
/* The middle of zone 1 to 7, as a share of FTP. */
double workout_zone_share(int zone);
