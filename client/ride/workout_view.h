/* A workout as it is being ridden: what a screen shows of it, and what a rider can do to it. */
#pragma once

#include <stdbool.h>

enum { WORKOUT_VIEW_TEXT_SIZE = 400 };

typedef enum {
    WORKOUT_SKIP,      /* to the next step */
    WORKOUT_MORE_REST, /* a minute of it, now; a hard step goes on afterwards */
    WORKOUT_HARDER,    /* by 5% */
    WORKOUT_EASIER,
} WorkoutAction;

typedef enum {
    BEEP_NONE,
    BEEP_COUNTDOWN, /* 3, 2 and 1 s before a step ends */
    BEEP_STEP,
    BEEP_TEXT,
    BEEP_DONE,
} Beep;

/* One step of the graph, at the present intensity. */
typedef struct {
    double start_s, duration_s;
    double start_w, end_w;                /* both 0 for a step with no target */
    int cadence_min_rpm, cadence_max_rpm; /* both 0 for any */
} WorkoutBar;

typedef struct {
    char name[WORKOUT_VIEW_TEXT_SIZE];
    const WorkoutBar *bars;
    int bar_count;
    int step;                      /* an index into `bars`; the next is step + 1, if there is one */
    double position_s, duration_s; /* along the graph */
    double step_left_s;
    double target_w; /* now; 0 for none */
    double step_avg_power_w;
    int intensity_pct;
    int cadence_advice;                /* 1: pedal faster; -1: slower */
    char text[WORKOUT_VIEW_TEXT_SIZE]; /* the coach's words, while they are due */
    Beep beep;                         /* play it whenever `beep_count` has grown */
    unsigned beep_count;

    bool erg;         /* the trainer holds the target; otherwise the rider must */
    bool auto_paused; /* because the rider stopped; pedalling goes on */
    bool easing_in;   /* `target_w` is on its way back up after a pause */
    bool resting;     /* on added rest: `step_left_s` counts that, and the graph waits */
    bool done;
    bool is_ramp_test;
    double tested_ftp_w; /* once a ramp test has ended; 0 if it was too short to tell */
} WorkoutView;
