/* All that the 3D view is told about one moment of a race. */
#pragma once

#include "common/event/kit.h"
#include "common/event/rules.h"

#include <stdbool.h>

typedef struct {
    RiderNumber number;
    double distance_m; /* of the front wheel, from the start line over all laps */
    float offset_m;    /* positive to the right of the centre line */
    float speed_mps;
    float cadence_rpm; /* 0 is coasting */
    unsigned flags;    /* RIDER_* */
    bool you;
    Kit kit; /* all zero: one that the number chooses */
} SceneRider;

typedef enum { QUALITY_LOW, QUALITY_STANDARD, QUALITY_HIGH, QUALITY_COUNT } Quality;

typedef enum {
    CAMERA_CHASE,
    CAMERA_FIRST_PERSON,
    CAMERA_HELICOPTER,
    CAMERA_ROADSIDE,
    CAMERA_FINISH_LINE,
    CAMERA_COUNT
} CameraKind;

typedef struct {
    const SceneRider *riders; /* in any order */
    int rider_count;
    RiderNumber followed; /* nobody, or a rider not listed: a slow flight along the course */
    CameraKind camera;
    double elapsed_s; /* since the last frame; 0 holds everything still */
    Weather weather;
    RacePhase phase; /* spectators arrive during PHASE_PEN and leave in PHASE_OVER */
} SceneFrame;

/* For menus: "Chase", "Low", "Slim", "Aero". */
const char *camera_name(CameraKind camera);
const char *quality_name(Quality quality);
const char *kit_figure_name(int figure);
const char *kit_bike_name(int bike);
